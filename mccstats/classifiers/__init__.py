"""The classifiers of the two papers, as scikit-learn estimators."""

from mccstats.classifiers.monte_carlo import MonteCarloClassifier
from mccstats.classifiers.plug_in import MCCBayesClassifier, MCCClassifier
from mccstats.classifiers.svm import ImbalancedSVC

__all__ = ["ImbalancedSVC", "MCCBayesClassifier", "MCCClassifier", "MonteCarloClassifier"]
