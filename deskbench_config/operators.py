"""The group whose members do the daily work of a host."""

from django.contrib.auth.models import Group, Permission, User
from django.db import transaction

GROUP = "Deskbench operators"
OPERATORS_MAY = (
    "read every episode, start, cancel and resume runs, start and hide leaderboard entries, ask the judge again, "
    "and revoke any key but a superuser's"
)
_CODENAMES = {
    "episodes": ["view_episode", "view_grade", "add_grade", "view_persona", "view_apikey", "change_apikey"],
    "evaluations": ["view_run", "add_run", "change_run"],
    "leaderboard": ["view_submission", "add_submission", "change_submission"],
}


@transaction.atomic
def make_operator(user: User) -> None:
    """The group is made again if it was deleted. If it was edited, it stays as it is."""
    group, is_new = Group.objects.get_or_create(name=GROUP)
    if is_new:
        for app, codenames in _CODENAMES.items():
            group.permissions.add(*Permission.objects.filter(content_type__app_label=app, codename__in=codenames))
    user.is_staff = True
    user.save(update_fields=["is_staff"])
    user.groups.add(group)
