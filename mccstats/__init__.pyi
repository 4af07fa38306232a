from . import classifiers as classifiers
from . import metrics as metrics
from .analysis.compare import bin_by_imbalance as bin_by_imbalance
from .analysis.compare import compare as compare
from .analysis.compare import win_tie_loss as win_tie_loss
from .analysis.comparison import Comparison as Comparison
from .errors import InputError as InputError
from .errors import OutputError as OutputError
from .experiment.config import read_experiment as read_experiment
from .experiment.loading import load_datasets as load_datasets
from .experiment.runner import run as run
from .reporting.write import write_report as write_report
from .results.model import Results as Results
from .results.read import read_results as read_results
from .stats.adjust import adjust_p as adjust_p
from .stats.omnibus import friedman_test as friedman_test
from .stats.posthoc import critical_difference as critical_difference
from .stats.result import HTest as HTest
from .stats.sign import sign_test as sign_test
from .stats.ttest import paired_t_test as paired_t_test
from .stats.wilcoxon import wilcoxon_test as wilcoxon_test

__version__: str
