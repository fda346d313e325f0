"""What staff may do: the same Django permissions hold in the admin, the API and the site."""

from django.contrib.auth.base_user import AbstractBaseUser
from django.contrib.auth.models import AnonymousUser, User
from django.db.models import Model


def staff_may(user: AbstractBaseUser | AnonymousUser, verb: str, model: type[Model]) -> bool:
    """`verb` is view, add, change or delete. Whoever may add or change a kind of record may view it."""
    if not (isinstance(user, User) and user.is_staff):
        return False
    verbs = ("view", "add", "change") if verb == "view" else (verb,)
    return any(user.has_perm(f"{model._meta.app_label}.{each}_{model._meta.model_name}") for each in verbs)
