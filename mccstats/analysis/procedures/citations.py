"""What each test is called, and the works that the methods paragraph and the BibTeX file cite."""

from dataclasses import dataclass

from mccstats.display.words import listing

_MOST_NAMED = 2  # authors in running text; more become 'et al.'


@dataclass(frozen=True, order=True)
class Citation:
    """A journal article. Each author is 'Surname, I.', and the title has capitals only where it must keep them."""

    authors: tuple[str, ...]
    year: int
    title: str
    journal: str
    volume: int
    number: int | None
    pages: str
    doi: str = ""

    @property
    def surnames(self) -> list[str]:
        return [author.partition(",")[0] for author in self.authors]

    @property
    def key(self) -> str:
        """The form in running text, such as 'Holm, 1979'."""
        names = listing(self.surnames) if len(self.authors) <= _MOST_NAMED else f"{self.surnames[0]} et al."
        return f"{names}, {self.year}"

    @property
    def entry(self) -> str:
        """The form in a list of references."""
        issue = f"{self.volume}({self.number})" if self.number else self.volume
        authors = listing(self.authors, len(self.authors))
        return f"{authors} ({self.year}). {self.title}. {self.journal} {issue}, {self.pages}."


@dataclass(frozen=True)
class NamedTest:
    """`key` stands in the tables' `test` column. The other fields are terms for the report; any may be empty.

    `statistic`, `estimate` and `effect` name those columns. `typical` qualifies the estimate in a table's note, and
    `amount` in a sentence. `described` completes 'The methods were compared …', and cites the `citations`.
    A test `of_ranks` speaks of the typical difference, and any other of the mean.
    """

    key: str
    name: str
    statistic: str = ""
    estimate: str = ""
    effect: str = ""
    statistic_decimals: int = 2
    typical: str = ""
    amount: str = ""
    short_name: str = ""
    described: str = ""
    citations: tuple[Citation, ...] = ()
    of_ranks: bool = False


BERGER = Citation(
    authors=("Berger, R. L.",),
    year=1982,
    title="Multiparameter hypothesis testing and acceptance sampling",
    journal="Technometrics",
    volume=24,
    number=4,
    pages="295–300",
)
HUNG_FITHIAN = Citation(
    authors=("Hung, K.", "Fithian, W."),
    year=2019,
    title="Rank verification for exponential families",
    journal="Annals of Statistics",
    volume=47,
    number=2,
    pages="758–782",
)
DELONG = Citation(
    authors=("DeLong, E. R.", "DeLong, D. M.", "Clarke-Pearson, D. L."),
    year=1988,
    title="Comparing the areas under two or more correlated receiver operating characteristic curves: a nonparametric "
    "approach",
    journal="Biometrics",
    volume=44,
    number=3,
    pages="837–845",
    doi="10.2307/2531595",
)
DEMSAR = Citation(
    authors=("Demšar, J.",),
    year=2006,
    title="Statistical comparisons of classifiers over multiple data sets",
    journal="Journal of Machine Learning Research",
    volume=7,
    number=None,
    pages="1–30",
)
HODGES_LEHMANN = Citation(
    authors=("Hodges, J. L.", "Lehmann, E. L."),
    year=1963,
    title="Estimates of location based on rank tests",
    journal="Annals of Mathematical Statistics",
    volume=34,
    number=2,
    pages="598–611",
    doi="10.1214/aoms/1177704172",
)
HOLM = Citation(
    authors=("Holm, S.",),
    year=1979,
    title="A simple sequentially rejective multiple test procedure",
    journal="Scandinavian Journal of Statistics",
    volume=6,
    number=2,
    pages="65–70",
)
MACKINNON_WHITE = Citation(
    authors=("MacKinnon, J. G.", "White, H."),
    year=1985,
    title="Some heteroskedasticity-consistent covariance matrix estimators with improved finite sample properties",
    journal="Journal of Econometrics",
    volume=29,
    number=3,
    pages="305–325",
    doi="10.1016/0304-4076(85)90158-7",
)
NADEAU_BENGIO = Citation(
    authors=("Nadeau, C.", "Bengio, Y."),
    year=2003,
    title="Inference for the generalization error",
    journal="Machine Learning",
    volume=52,
    number=3,
    pages="239–281",
    doi="10.1023/A:1024068626366",
)
OBUCHOWSKI = Citation(
    authors=("Obuchowski, N. A.",),
    year=1997,
    title="Nonparametric analysis of clustered ROC curve data",
    journal="Biometrics",
    volume=53,
    number=2,
    pages="567–578",
    doi="10.2307/2533958",
)
PRATT = Citation(
    authors=("Pratt, J. W.",),
    year=1959,
    title="Remarks on zeros and ties in the Wilcoxon signed rank procedures",
    journal="Journal of the American Statistical Association",
    volume=54,
    number=287,
    pages="655–667",
    doi="10.1080/01621459.1959.10501526",
)
ROSNER = Citation(
    authors=("Rosner, B.", "Glynn, R. J.", "Lee, M.-L. T."),
    year=2006,
    title="The Wilcoxon signed rank test for paired comparisons of clustered data",
    journal="Biometrics",
    volume=62,
    number=1,
    pages="185–192",
    doi="10.1111/j.1541-0420.2005.00389.x",
)
SATTERTHWAITE = Citation(
    authors=("Satterthwaite, F. E.",),
    year=1946,
    title="An approximate distribution of estimates of variance components",
    journal="Biometrics Bulletin",
    volume=2,
    number=6,
    pages="110–114",
    doi="10.2307/3002019",
)
SCHUIRMANN = Citation(
    authors=("Schuirmann, D. J.",),
    year=1987,
    title="A comparison of the two one-sided tests procedure and the power approach for assessing the equivalence of "
    "average bioavailability",
    journal="Journal of Pharmacokinetics and Biopharmaceutics",
    volume=15,
    number=6,
    pages="657–680",
    doi="10.1007/BF01068419",
)
WILCOXON = Citation(
    authors=("Wilcoxon, F.",),
    year=1945,
    title="Individual comparisons by ranking methods",
    journal="Biometrics Bulletin",
    volume=1,
    number=6,
    pages="80–83",
    doi="10.2307/3001968",
)
ALL = [work for work in list(globals().values()) if isinstance(work, Citation)]
