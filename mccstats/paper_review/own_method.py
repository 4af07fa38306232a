"""Which methods of a table are the paper's own."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from mccstats.analysis.checks.variants import OWN_MARK, is_marked_own
from mccstats.paper_review.running_text import Sentence
from mccstats.sheets.printed import PrintedTable

_CITATION = re.compile(r"\[[^\]]*\]")
_INTRODUCTION = r"\b(?:our|proposed) (?:(?:method|model|approach|algorithm|classifier|framework) )?\(?"

_TESTED = r" is (?:statistically |significantly ){1,2}(?:better|superior)"  # as the key to marks of significance says

_NAME = r"((?:[A-Z]|[a-z][a-z0-9-]*[A-Z])[\w+]*(?:-[\w+]+)*)"
_PROPOSES = re.compile(
    r"\b[Ww]e (?:\w+ly |also |then |first |thus |therefore )?(?:propose|introduce|present|develop|put forward|design)\b"
    r"|\band propose\b|\b[Tt]his (?:paper|work|article|study) (?:proposes|introduces|presents|develops)"
)
_SPEAKS_OF_OWN = re.compile(r"\b(?:[Ww]e (?:call|name|term|dub|refer)|[Oo]ur|[Tt]his (?:paper|work|approach|method))\b")
_AT_ONCE = re.compile(rf" (?:the )?{_NAME}(?=[,.:]| \(| (?:a|an|to|for|which|that)\b)")
_LISTED = re.compile(r" (?:two|three|four|five) [\w -]{1,40}[:,] (?:namely |called )?([\w+, -]+ and [\w+-]+)[.,]")
_CALLED = r"\b(?:called|named|dubbed|termed|coined|namely|(?:call|name|term|refer to) (?:it|this \w+|our \w+))(?: as)?"
_CALLED_NAME = re.compile(rf"{_CALLED},? (?:the )?(?:[\w -]{{1,80}}\({_NAME}\)|“?{_NAME}(?! [A-Z]))")
_ABBREVIATED = re.compile(rf"([^().]{{1,120}})\({_NAME}\)")
_TURNS_AWAY = re.compile(r"\b(?:based on|using|that|which|to|by|via|for|of|in|on|from|where)\b")
_OURS = re.compile(rf"\b(?:[Oo]ur|[Tt]he proposed|[Oo]ur proposed) (?:(?:method|model|approach|algorithm),? )?{_NAME}")
_IN_TITLE = re.compile(rf"(?:^|[0-9] |\) ){_NAME}: [A-Z]")
_TEXTBOOK = re.compile(r"(?:[CRDGA]?NN|SVM|MLP|LSTM|GAN|VAE|GCN|RF|BERT|Transformer|ML|DL|AI|RL)s?")
_WITHOUT = r"(?:w/o|without|no|non)[ -]"
_TITLE_PARAGRAPHS = 2
_DECLARED, _MENTIONED = 3, 1  # votes for a name
_SHORTEST_STEM = 4  # letters of a name that another may run on from, as 'FernXL' does


@dataclass(frozen=True)
class OwnNames:
    """What the paper calls its own methods, and the sentence that says so. Names that a user gave have none."""

    names: tuple[str, ...] = ()
    sentence: Sentence | None = None


def names_in(tables: Iterable[PrintedTable]) -> list[str]:
    """List the distinct cells that could name a method."""
    cells = (cell for table in tables for row in table.rows for cell in row)
    return list(dict.fromkeys(cell for cell in cells if re.search(r"[^\W\d_]", cell)))


def own_names(sentences: Sequence[Sentence], cells: Sequence[str]) -> OwnNames:
    """Find the name that the text most firmly calls its own, among those that the cells of its tables have.

    A name that is followed by a citation more often than it is claimed is someone else's.
    """
    text = " ".join(sentence.text for sentence in sentences)
    votes: Counter[tuple[str, ...]] = Counter()
    firmest: dict[tuple[str, ...], tuple[int, Sentence]] = {}
    for sentence in sentences:
        for names, weight in _claimed_in(sentence):
            votes[names] += weight
            if weight > firmest.get(names, (0,))[0]:
                firmest[names] = weight, sentence
    for names, n_votes in votes.most_common():
        n_cited = len(re.findall(rf"\b{re.escape(names[0])}\)? ?(?:\[[0-9]|\([A-Z][\w-]+ (?:et al|and ))", text))
        is_printed = any(is_named(cell, name) for name in names for cell in cells)
        is_a_word = len(names) == 1 and names[0].istitle() and f" {names[0].lower()} " in text
        if is_printed and n_votes - n_cited > _MENTIONED and not (is_a_word or _TEXTBOOK.fullmatch(names[0])):
            return OwnNames(names, firmest[names][1])
    return OwnNames()


def _claimed_in(sentence: Sentence) -> Iterator[tuple[tuple[str, ...], int]]:
    """Yield the names that a sentence calls the paper's own, each with its votes."""
    text = sentence.text
    yield from (((name,), _MENTIONED) for name in _OURS.findall(text))
    if sentence.paragraph < _TITLE_PARAGRAPHS and (title := _IN_TITLE.search(text)):
        yield (title[1],), _DECLARED
    proposes = _PROPOSES.search(text)
    rest = text[proposes.end() :] if proposes else text
    if proposes and (listed := _LISTED.match(rest)):
        yield tuple(re.split(r",? and |, ", listed[1])), _DECLARED
    elif proposes and (name := _AT_ONCE.match(rest)):
        yield (name[1],), _DECLARED
    elif (proposes or _SPEAKS_OF_OWN.search(text)) and (name := _CALLED_NAME.search(rest)):
        yield (name[1] or name[2],), _DECLARED
    elif proposes and (name := _ABBREVIATED.match(rest)):
        yield (name[2],), _MENTIONED if _TURNS_AWAY.search(name[1]) else _DECLARED


def is_named(method: str, name: str) -> bool:
    """Tell whether a method is the named one or a variant, as 'Fern-L' and 'SVM + Fern' are, and 'w/o Fern' is not.

    A method with a full stop may be the name cut short, as 'FernWt.' is of 'FernWeights'.
    """
    if name.casefold() not in method.casefold():
        is_shortened = method.endswith(".") and len(method) > _SHORTEST_STEM and method[: _SHORTEST_STEM - 1] in name
        return is_shortened and bool(re.match(".*?".join(map(re.escape, method[:-1])), name))
    end = r"(?![a-z])" if len(name) >= _SHORTEST_STEM else r"(?![A-Za-z])"
    own = rf"(?i:{re.escape(name)})(?:{end}|(?=w/))"
    return bool(re.search(rf"(?<![A-Za-z0-9]){own}", method)) and not re.search(f"(?i:{_WITHOUT}){own}", method)


def own_methods(methods: Sequence[str], caption: str, names: Iterable[str]) -> list[str]:
    """Find the methods of a table that it marks as the paper's own, or that have one of the paper's names."""
    by_mark = marked(methods, caption)
    names = [*names, *filter(None, map(unmarked, by_mark))]
    return [method for method in methods if method in by_mark or any(is_named(method, name) for name in names)]


def unmarked(name: str) -> str:
    """'Fern-L (ours)' → 'Fern-L'."""
    return OWN_MARK.sub("", name).replace("()", "").strip()


def bare(name: str) -> str:
    """'Fern-L (ours)' → 'fern l'."""
    return " ".join(re.findall(r"[^\W_]+|[+*†‡]", OWN_MARK.sub(" ", _CITATION.sub(" ", name)).casefold()))


def marked(methods: Sequence[str], caption: str) -> list[str]:
    """Those that their name calls the paper's own, or else the caption, as in 'the proposed Fern'."""
    by_name = list(filter(is_marked_own, methods))
    before, after = rf"(?i:{_INTRODUCTION})", r"(?![\w+-])"
    by_caption = [m for m in methods if re.search(f"{before}{re.escape(m)}{after}", caption)]
    return by_name or by_caption or [m for m in methods if re.search(rf"\b{re.escape(m)}{_TESTED}", caption)]


def plainest(variants: Sequence[str]) -> str | None:
    """The one whose name the others extend, as 'Ours' is of 'Ours w/o attention'. Scores play no part."""
    stems = [name for name in variants if all(bare(other).startswith(bare(name)) for other in variants)]
    return stems[0] if len(stems) == 1 else None


def named(methods: Sequence[str], names: Iterable[str]) -> str | None:
    """The method with the first of these names that the table has, whatever its case, citation or mark."""
    for name in names:
        exact = [method for method in methods if method.casefold() == name.casefold()]
        if len(alike := exact or [method for method in methods if bare(method) == bare(name) != ""]) == 1:
            return alike[0]
    return None
