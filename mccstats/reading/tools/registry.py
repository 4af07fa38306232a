"""The registry of other tools. A new tool is a file beside this one, and a line here."""

from mccstats.reading.tools import (
    aeon,
    caret,
    inspect_ai,
    lm_eval,
    mlflow,
    mlr3,
    moabb,
    mteb,
    optuna,
    scikit_learn,
    tabarena,
    tidymodels,
    weka,
)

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
    aeon.aeon,
    inspect_ai.evals_df,
    moabb.moabb,
    tabarena.tabarena,
    mlflow.numbered_runs,
    mlflow.runs_of_a_search,
]

# Each of these knows one tool's logs, which are no tables and are read together.
HARNESSES = [lm_eval.HARNESS, inspect_ai.HARNESS, mteb.HARNESS]
