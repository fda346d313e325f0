"""Making one run for a form, however often it is sent and whichever servers it reaches."""

import time
from collections.abc import Callable

from deskbench.errors import Conflict
from evaluations.models import Run, StartReceipt

_WAIT_SECONDS = 20
_POLL_SECONDS = 0.1


def create_once(digest: str, create: Callable[[], Run]) -> tuple[Run, bool]:
    """The run, and whether this call made it. Drawing the cases is slow, so no lock is held meanwhile."""
    give_up = time.monotonic() + _WAIT_SECONDS
    while True:
        receipt, is_first = StartReceipt.objects.get_or_create(digest=digest)
        if is_first:
            break
        if receipt.run:
            return receipt.run, False
        if time.monotonic() > give_up:
            raise Conflict("This form was sent already, and its run is still being made. Look for it in the list.")
        time.sleep(_POLL_SECONDS)
    try:
        receipt.run = run = create()
    except Exception:
        receipt.delete()
        raise
    receipt.save()
    return run, True
