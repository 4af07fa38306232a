"""The classifiers of the two papers and a kernel extension, as scikit-learn estimators."""

from mccstats.classifiers.kernel import KernelMCCClassifier
from mccstats.classifiers.monte_carlo import MonteCarloClassifier
from mccstats.classifiers.plug_in import MCCBayesClassifier, MCCClassifier
from mccstats.classifiers.svm import ImbalancedSVC
from mccstats.classifiers.threshold import best_threshold, delta_star

__all__ = [
    "ImbalancedSVC",
    "KernelMCCClassifier",
    "MCCBayesClassifier",
    "MCCClassifier",
    "MonteCarloClassifier",
    "best_threshold",
    "delta_star",
]
