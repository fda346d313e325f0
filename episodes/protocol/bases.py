from functools import cache

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured

from deskbench.options import Base
from deskbench.registry import all_desks


@cache
def all_bases() -> dict[str, Base]:
    """By path, with no trailing slash: the root is the empty string."""
    bases, oldest = {}, settings.DESKBENCH_DEFAULT_VERSION == "oldest"
    for desk in all_desks():
        bases[f"/{desk.name}"] = Base(desk, oldest=oldest)
        bases |= {f"/{desk.name}/{task_id}": Base(desk, task_id, oldest=oldest) for task_id in desk.offered_tasks}
    desks = {desk.name: desk for desk in all_desks()}
    if settings.DESKBENCH_DEFAULT_ENV not in desks:
        raise ImproperlyConfigured(f"DESKBENCH_DEFAULT_ENV must be one of {', '.join(desks)}.")
    return {"": Base(desks[settings.DESKBENCH_DEFAULT_ENV], any_desk=True, oldest=oldest), **bases}
