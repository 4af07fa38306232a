"""Signs that are drawn as short rules: a minus, TeX's underscore, and the line that makes ± of a +."""

from dataclasses import replace

from mccstats.reading.formats.pdf.geometry import around
from mccstats.reading.formats.pdf.rules import Rules
from mccstats.reading.formats.pdf.words import Word


def with_drawn_signs(words: list[Word], rules: Rules) -> list[Word]:
    """The words of one level, from left to right, with those signs written into them."""
    em, baseline = words[0].size, words[0].baseline
    for rule in rules.across:
        height = (baseline - rule.top) / em
        if rule.width > 0.9 * em or not -0.3 < height < 0.45:
            continue
        at = next((at for at, word in enumerate(words) if word.box.right > rule.x), None)
        if at is None or words[at].box.left - rule.right > 0.25 * em:
            continue
        word = words[at]
        if word.box.left < rule.x:
            if height < 0.1 and word.text.count("+") == 1:
                words[at] = replace(word, text=word.text.replace("+", "±"))
        elif height > 0.15 and word.text[0].isdigit():
            words[at] = replace(word, text="−" + word.text, box=around([rule, word.box]))
        elif height < 0.1 and at and rule.left - words[at - 1].box.right < 0.25 * em:
            last = words[at - 1]
            words[at - 1 : at + 1] = [replace(last, text=f"{last.text}_{word.text}", box=around([last.box, word.box]))]
    return words
