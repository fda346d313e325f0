"""Named sets of imported personas, which are played as splits."""

import re
from collections.abc import Sequence

from django.db import IntegrityError, transaction

from deskbench.cases import SPLIT_SIZES
from deskbench.desk import Case
from deskbench.errors import Conflict, InvalidRequest, quoted
from episodes.models import Persona

_NAME = re.compile(r"\w[\w.-]{0,99}")


def check_set_name(name: str) -> None:
    if not _NAME.fullmatch(name):
        raise InvalidRequest(f"{quoted(name)} cannot name a set: use up to 100 letters, digits, `_`, `.` and `-`.")
    if name in SPLIT_SIZES:
        raise InvalidRequest(f"{name!r} is a built-in split. Choose another name.")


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
