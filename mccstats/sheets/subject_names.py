"""The headings that say whom a row is about, such as 'patient_id' and 'speaker'."""

import re

from mccstats.metrics.catalog import words_of
from mccstats.sheets.headings import squash

ID_WORDS = {"id", "identifier", "uuid", "guid", "uid"}
CODE_WORDS = {"number", "no", "nr", "nbr", "num", "code", "key"}

_SUBJECTS = (
    "patient|subject|subj|participant|person|individual|volunteer|respondent|user|customer|client|member|"
    "account|speaker|writer|author|student|pupil|child|employee|driver|player|athlete|donor|animal|mouse|household"
)
_TAGS = "|".join([*sorted(ID_WORDS | CODE_WORDS), "name", "idx", "index", "hash", "ref"])
_SUBJECT = re.compile(_SUBJECTS)
_SUBJECT_ID = re.compile(rf"(\w+ )*(u?({_SUBJECTS}|pat|pt) ?({_TAGS})|id ({_SUBJECTS}))|mrn|pid|uid")


def names_subjects(name: str) -> bool:
    return is_subject_id(name) or is_subject_word(name)


def is_subject_id(name: str) -> bool:
    """'patient_id', 'user name' and the like, which leave no doubt."""
    return _SUBJECT_ID.fullmatch(" ".join(words_of(name))) is not None


def is_subject_word(name: str) -> bool:
    """'patient' or 'member' alone, which may also head a column of yes and no."""
    return _SUBJECT.fullmatch(squash(name)) is not None
