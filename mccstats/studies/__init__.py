"""The two published studies, run again. They use only the package's public names."""

from mccstats.studies.mcc import mcc_study
from mccstats.studies.oaerp import oaerp_study

__all__ = ["mcc_study", "oaerp_study"]
