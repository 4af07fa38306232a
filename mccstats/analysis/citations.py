"""The works that the methods paragraph cites."""

from mccstats.analysis.named_test import Citation

BENAVOLI = Citation(
    "Benavoli et al., 2017",
    "Benavoli, A., Corani, G., Demšar, J. and Zaffalon, M. (2017). Time for a change: a tutorial for comparing "
    "multiple classifiers through Bayesian analysis. Journal of Machine Learning Research 18(77), 1–36.",
)
BOUGHORBEL = Citation(
    "Boughorbel et al., 2017",
    "Boughorbel, S., Jarray, F. and El-Anbari, M. (2017). Optimal classifier for imbalanced data using Matthews "
    "Correlation Coefficient metric. PLOS ONE 12(6), e0177678.",
)
DELONG = Citation(
    "DeLong et al., 1988",
    "DeLong, E. R., DeLong, D. M. and Clarke-Pearson, D. L. (1988). Comparing the areas under two or more correlated "
    "receiver operating characteristic curves: a nonparametric approach. Biometrics 44(3), 837–845.",
)
DEMSAR = Citation(
    "Demšar, 2006",
    "Demšar, J. (2006). Statistical comparisons of classifiers over multiple data sets. Journal of Machine Learning "
    "Research 7, 1–30.",
)
FRIEDMAN = Citation(
    "Friedman, 1937",
    "Friedman, M. (1937). The use of ranks to avoid the assumption of normality implicit in the analysis of variance."
    " Journal of the American Statistical Association 32(200), 675–701.",
)
HODGES_LEHMANN = Citation(
    "Hodges and Lehmann, 1963",
    "Hodges, J. L. and Lehmann, E. L. (1963). Estimates of location based on rank tests. Annals of Mathematical "
    "Statistics 34(2), 598–611.",
)
HOLM = Citation(
    "Holm, 1979",
    "Holm, S. (1979). A simple sequentially rejective multiple test procedure. Scandinavian Journal of Statistics "
    "6(2), 65–70.",
)
IMAN_DAVENPORT = Citation(
    "Iman and Davenport, 1980",
    "Iman, R. L. and Davenport, J. M. (1980). Approximations of the critical region of the Friedman statistic. "
    "Communications in Statistics – Theory and Methods 9(6), 571–595.",
)
MACKINNON_WHITE = Citation(
    "MacKinnon and White, 1985",
    "MacKinnon, J. G. and White, H. (1985). Some heteroskedasticity-consistent covariance matrix estimators with "
    "improved finite sample properties. Journal of Econometrics 29(3), 305–325.",
)
MCNEMAR = Citation(
    "McNemar, 1947",
    "McNemar, Q. (1947). Note on the sampling error of the difference between correlated proportions or percentages. "
    "Psychometrika 12(2), 153–157.",
)
NADEAU_BENGIO = Citation(
    "Nadeau and Bengio, 2003",
    "Nadeau, C. and Bengio, Y. (2003). Inference for the generalization error. Machine Learning 52(3), 239–281.",
)
OBUCHOWSKI = Citation(
    "Obuchowski, 1997",
    "Obuchowski, N. A. (1997). Nonparametric analysis of clustered ROC curve data. Biometrics 53(2), 567–578.",
)
PRATT = Citation(
    "Pratt, 1959",
    "Pratt, J. W. (1959). Remarks on zeros and ties in the Wilcoxon signed rank procedures. Journal of the American "
    "Statistical Association 54(287), 655–667.",
)
ROSNER = Citation(
    "Rosner et al., 2006",
    "Rosner, B., Glynn, R. J. and Lee, M.-L. T. (2006). The Wilcoxon signed rank test for paired comparisons of "
    "clustered data. Biometrics 62(1), 185–192.",
)
SATTERTHWAITE = Citation(
    "Satterthwaite, 1946",
    "Satterthwaite, F. E. (1946). An approximate distribution of estimates of variance components. Biometrics "
    "Bulletin 2(6), 110–114.",
)
SCHUIRMANN = Citation(
    "Schuirmann, 1987",
    "Schuirmann, D. J. (1987). A comparison of the two one-sided tests procedure and the power approach for assessing"
    " the equivalence of average bioavailability. Journal of Pharmacokinetics and Biopharmaceutics 15(6), 657–680.",
)
WILCOXON = Citation(
    "Wilcoxon, 1945",
    "Wilcoxon, F. (1945). Individual comparisons by ranking methods. Biometrics Bulletin 1(6), 80–83.",
)
