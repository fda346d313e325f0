"""Named sets of imported personas, which are played as splits."""

import re
from collections.abc import Sequence

from django.db import IntegrityError, transaction

from deskbench.cases import SPLIT_SIZES
from deskbench.desk import Case, Task
from deskbench.errors import Conflict, InvalidRequest, quoted
from deskbench.registry import installed_task
from episodes.models import Persona

RESERVED_NAMES = ("train", "dev")
"""A set may be named `test`, as sets were before that split existed. For the tasks that it holds, it then wins."""

_NAME = re.compile(r"\w[\w.-]{0,99}")


def check_set_name(name: str) -> None:
    if not _NAME.fullmatch(name):
        raise InvalidRequest(f"{quoted(name)} cannot name a set: use up to 100 letters, digits, `_`, `.` and `-`.")
    if name in RESERVED_NAMES:
        raise InvalidRequest(f"{name!r} is a built-in split. Choose another name.")


def names_a_set(split: str, task_ids: Sequence[str] = ()) -> bool:
    """Whether a split's name means an imported set, for any of these tasks or else for any task at all."""
    if split in RESERVED_NAMES or split not in SPLIT_SIZES:
        return split not in SPLIT_SIZES
    members = Persona.objects.filter(position__isnull=False, collection=split)
    return (members.filter(task_id__in=task_ids) if task_ids else members).exists()


def check_set_fits(name: str, imported_version: int, task: Task) -> None:
    """A set is played under any version of its task that has the same cases as the one it was imported under."""
    if imported_version != task.version:
        imported = installed_task(task.id, imported_version, f"The set {quoted(name)}")[1]
        if imported.case_version != task.case_version:
            raise InvalidRequest(
                f"The set {quoted(name)} does not fit version {task.version} of {task.id}, which has other cases. "
                f"Play it as {task.id}@{imported_version}, or import it again.",
                "split",
            )


def imported_case_under(persona: Persona, task: Task) -> Case:
    check_set_fits(persona.collection, persona.task_version, task)
    return persona.case._replace(task_version=task.version)


def import_set(name: str, environment: str, cases: Sequence[Case]) -> None:
    """All or nothing. A set never changes, so that two runs on it are runs on the same cases."""
    check_set_name(name)
    personas = [
        Persona(environment=environment, collection=name, position=position, **case._asdict())
        for position, case in enumerate(cases)
    ]
    try:
        with transaction.atomic():
            Persona.objects.bulk_create(personas, batch_size=500)
    except IntegrityError:
        raise Conflict(f"A set named {name!r} exists already, and sets never change. Choose another name.") from None
