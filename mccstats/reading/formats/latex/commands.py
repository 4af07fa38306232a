"""What the commands of LaTeX and its usual packages do to the text of a cell.

A signature has '{' for each argument, '[' for each optional one and '*' for an optional star.
"""

import re
from functools import cache, lru_cache
from typing import Any


def _signatures(names_by_signature: dict[str, str]) -> dict[str, str]:
    return {name: signature for signature, names in names_by_signature.items() for name in names.split()}


# These print nothing that belongs to a name or a score.
SILENT = _signatures(
    {
        "": "rm sf tt it sl sc em rmfamily sffamily ttfamily itshape slshape scshape upshape selectfont cal "
        "tiny scriptsize footnotesize small normalsize large Large LARGE huge Huge smaller larger "
        "displaystyle textstyle scriptstyle scriptscriptstyle left right big Big bigl bigr bigg Bigg limits "
        "centering raggedright raggedleft Centering RaggedRight RaggedLeft arraybackslash noindent indent "
        "relax protect strut mathstrut null unskip ignorespaces leavevmode nobreak allowbreak boldmathoff "
        "bgroup egroup begingroup endgroup vline vrule hline smallskip medskip bigskip negthinspace "
        "hiderowcolors showrowcolors newpage clearpage global long ! / - @",
        "[": "footnotemark bigstrut pagebreak nopagebreak",
        "{": "phantom hphantom vphantom label index tnote tnotex footref noalign fontseries fontfamily fontshape "
        "sisetup captionsetup rowstyle SetRow linespread nocite vadjust",
        "*{": "vspace",
        "[{": "color cellcolor arrayrulecolor footnote footnotetext tablefootnote todo rowfont RowStyle deleted",
        "[{[[": "rowcolor columncolor",
        "*[{": "includegraphics caption",
        "{{": "fontsize setlength addtolength setcounter addtocounter",
        "[{{": "rule",
        "{{{": "definecolor",
    }
)
SPACES = _signatures(
    {
        "": "quad qquad enspace enskip thinspace space nobreakspace newline par hfill hfil dotfill break item , ; : >",
        "[": "linebreak",
        "*[": "\\",
        "*{": "hspace",
    }
) | {" ": ""}
# These print their last argument.
WRAPPERS = _signatures(
    {
        "{": "text textrm textsf texttt textit textsl textsc textup textmd textnormal emph underline uline uuline "
        "uwave dashuline ul hl mbox hbox fbox boxed ensuremath mathrm mathit mathsf mathtt mathcal mathbb mathscr "
        "mathfrak mathnormal mathop mathbin mathrel mathord operatorname overline widehat widetilde smash rlap llap "
        "clap mathrlap mathllap centerline url nolinkurl path textsmaller MakeUppercase MakeLowercase uppercase",
        "[{": "shortstack Shortstack Centerstack hyperref added ac acs acl acp gls Gls acrshort acrlong si unit",
        "*[{": "makecell thead rothead rotcell",
        "[[{": "makebox framebox",
        "{{": "href hyperlink hypertarget adjustbox contour",
        "[{{": "textcolor colorbox rotatebox",
        "{[{": "scalebox",
        "{[[{": "raisebox",
        "*{{{": "resizebox",
        "[[[{{": "parbox",
        "[{{{": "fcolorbox",
    }
)
BOLD_WRAPPERS = _signatures({"{": "textbf mathbf bm boldsymbol pmb mathbfit symbf bold"})
BOLD_SWITCHES = {"bf": True, "bfseries": True, "boldmath": True}
BOLD_SWITCHES |= {"normalfont": False, "mdseries": False, "unboldmath": False}
SCRIPTS = {"textsubscript": "_", "textsuperscript": "^"}
# These print their last two arguments, with this between them.
PAIRS = dict.fromkeys(["frac", "dfrac", "tfrac", "nicefrac", "sfrac"], "/")
PAIRS |= dict.fromkeys(["diagbox", "backslashbox", "slashbox"], " \\ ") | {"stackanchor": " ", "stackunder": " "}
SPANS = {"multicolumn": "{{{", "multirow": "[{[{[{", "multirowcell": "{[[{", "multirowthead": "{[[{"}
SPANS |= {"Block": "[{{", "SetCell": "[{"}
NUMBERS = {"num": "[{", "tablenum": "[{", "numprint": "[{", "SI": "[{{", "qty": "[{{"}
CITATIONS = _signatures(
    {
        "*[[{": "cite citep citet citealp citealt citeauthor citeyear citeyearpar citenum Citet Citep citeA citeN "
        "newcite shortcite parencite textcite autocite footcite supercite upcite onlinecite",
        "*{": "ref eqref autoref cref Cref pageref nameref subref",
    }
)
OTHERS = {"xspace": "", "ding": "{", "texorpdfstring": "{{", "sout": "{", "st": "{", "replaced": "[{{"}

SIGNATURES = SILENT | SPACES | WRAPPERS | BOLD_WRAPPERS | SPANS | NUMBERS | CITATIONS | OTHERS
SIGNATURES |= dict.fromkeys(BOLD_SWITCHES, "") | dict.fromkeys(SCRIPTS, "{") | dict.fromkeys(PAIRS, "[{{")

# Where pylatexenc has no character, or one that is seldom typed.
SYMBOLS = {"%": "%", "percent": "%", "ell": "l", "ast": "*", "textasteriskcentered": "*", "textminus": "−"}
SYMBOLS |= {"textless": "<", "textgreater": ">", "textbar": "|", "textasciitilde": "~", "textasciicircum": "^"}
SYMBOLS |= {"dag": "†", "ddag": "‡", "ddagger": "‡", "bullet": "•", "checkmark": "✓", "textunderscore": "_"}
SYMBOLS |= {"slash": "/", "ne": "≠", "le": "≤", "ge": "≥", "lt": "<", "gt": ">", "|": "‖", "to": "→", "LaTeX": "LaTeX"}
SYMBOLS |= {name: name for name in ["log", "ln", "exp", "min", "max"]}

# An undefined command with such a name is taken to print ± before its argument.
SPREAD_NAME = re.compile(r"st?d(?:ev|v)?|err(?:or)?|pm[a-z]*")

ACCENTS = {'"': "\u0308", "'": "\u0301", "`": "\u0300", "^": "\u0302", "~": "\u0303", "=": "\u0304", ".": "\u0307"}
ACCENTS |= {"c": "\u0327", "v": "\u030c", "H": "\u030b", "k": "\u0328", "u": "\u0306", "r": "\u030a"}
ACCENTS |= {"hat": "\u0302", "tilde": "\u0303", "bar": "\u0304", "dot": "\u0307", "vec": "\u20d7"}
_DINGBAT_CODES, _FIRST_DINGBAT = range(33, 127), 0x2701
_CIRCLED_CODES, _FIRST_CIRCLED = range(172, 182), 0x2460


@cache
def _table() -> Any:
    from pylatexenc.latex2text import get_default_latex_context_db

    return get_default_latex_context_db()


@lru_cache(maxsize=2**10)
def symbol(name: str) -> str:
    """Give the text of a command such as \\pm or \\alpha, and '' for any other."""
    if name in SYMBOLS:
        return SYMBOLS[name]
    text = getattr(_table().get_macro_spec(name), "simplify_repl", None)
    return text if isinstance(text, str) and "%" not in text else ""


def dingbat(code: int) -> str:
    """Give the sign that pifont's \\ding prints."""
    for codes, first in ((_DINGBAT_CODES, _FIRST_DINGBAT), (_CIRCLED_CODES, _FIRST_CIRCLED)):
        if code in codes:
            return chr(first + code - codes.start)
    return "•"
