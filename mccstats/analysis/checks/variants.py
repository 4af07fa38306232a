"""Which methods of a paper's table look like variants of one method, and so are no rivals of each other."""

import re
from collections.abc import Iterable, Sequence
from itertools import takewhile

OWN_MARK = re.compile(r"\b(ours?|proposed|this (work|paper|study))\b( (method|model|approach|algorithm)s?\b)?", re.I)
_ANOTHERS = re.compile(r"\bproposed (by|in)\b", re.IGNORECASE)
_SHORTEST_STEM = 3  # letters; 'k-NN' and 'k-means' are not related


def is_marked_own(name: str) -> bool:
    return bool(OWN_MARK.search(name)) and not _ANOTHERS.search(name)


def variants_of(method: str, methods: Sequence[str]) -> set[str]:
    """Find the other methods that are variants of this one.

    They are marked as the paper's own too, or their names start with the same words as its name. Words that start
    every name do not count. SMOTE is no variant of SMOTE-X, whose name only extends it, but its baseline.
    """
    words = {name: re.findall(r"[^\W_]+", OWN_MARK.sub(" ", name).casefold()) for name in methods}
    n_common = len(_shared_start(words.values()))

    def is_variant(other: str) -> bool:
        if is_marked_own(other):
            return is_marked_own(method)
        stem = _shared_start([words[method], words[other]])
        return len("".join(stem[n_common:])) >= _SHORTEST_STEM and len(stem) < len(words[other])

    return {other for other in methods if other != method and is_variant(other)}


def _shared_start(names: Iterable[list[str]]) -> list[str]:
    places = zip(*names, strict=False)
    return [words[0] for words in takewhile(lambda words: len(set(words)) == 1, places)]
