"""The queues that every worker serves by default. Any other name is private to the workers that ask for it."""

import re

JUDGE = "judge"
EVALUATIONS = "evaluations"
DEFAULT = "default"
SHARED = (JUDGE, EVALUATIONS, DEFAULT)

_BY_APP = {"grading": JUDGE, "evaluations": EVALUATIONS}
_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]{0,99}")


def queue_for(task_name: str) -> str:
    return _BY_APP.get(task_name.partition(".")[0], DEFAULT)


def is_queue_name(name: str) -> bool:
    return _NAME.fullmatch(name) is not None
