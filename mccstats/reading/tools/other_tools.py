"""The registry of other tools. A new tool is a file beside this one, and a line here."""

from mccstats.reading.tools import caret, mlflow, mlr3, optuna, scikit_learn, tidymodels, weka

# Each of these knows one tool's columns, and leaves any other table as it is.
TOOLS = [
    weka.weka,
    scikit_learn.search_results,
    scikit_learn.best_candidate,
    scikit_learn.score_array,
    scikit_learn.cross_validate_results,
    mlr3.mlr3,
    caret.caret_pr_summary,
    tidymodels.tidymodels,
    mlflow.mlflow,
    optuna.optuna,
    mlflow.numbered_runs,
]
