"""The works that a comparison's methods paragraph cites, as BibTeX."""

import re
import unicodedata
from pathlib import Path

from mccstats.analysis.analyse import Analysis
from mccstats.analysis.procedures import citations
from mccstats.analysis.procedures.citations import Citation
from mccstats.reporting.outline import Look
from mccstats.reporting.wording.methods import methods_text

_INNER_CAPITALS = re.compile(r"(?<= )[A-Z]\w*")  # which a bibliography's style would put in lower case


def _ascii(text: str) -> str:
    """Write each letter outside ASCII as a command in braces, because BibTeX sorts and abbreviates by bytes."""
    from pylatexenc.latexencode import unicode_to_latex

    return str(
        unicode_to_latex(text.replace("–", "--"), non_ascii_only=True, replacement_latex_protection="braces-all")
    )


def _label(work: Citation) -> str:
    """Make a work's BibTeX key, such as 'demsar2006'."""
    return re.sub("[^a-z]", "", unicodedata.normalize("NFD", work.surnames[0]).lower()) + str(work.year)


def entry(work: Citation) -> str:
    fields = {
        "author": " and ".join(work.authors),
        "title": _INNER_CAPITALS.sub(r"{\g<0>}", work.title),
        "journal": work.journal,
        "year": work.year,
        "volume": work.volume,
        "number": work.number,
        "pages": work.pages,
        "doi": work.doi,
    }
    lines = [f"  {name} = {{{_ascii(str(value))}}},\n" for name, value in fields.items() if value]
    return f"@article{{{_label(work)},\n{''.join(lines)}}}\n"


def of_comparison(a: Analysis, path: Path, look: Look) -> bytes:
    listed = methods_text(a, look.template).references
    return "\n".join(entry(work) for work in sorted(citations.ALL) if work.entry in listed).encode()
