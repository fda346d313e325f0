from typing import Any

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.core.management import CommandError, CommandParser

from deskbench.wire import clean_text
from deskbench_config.management.index import SUMMARIES
from deskbench_config.operators import GROUP, OPERATORS_MAY, make_operator
from episodes.keys import create_key
from episodes.models import PlayAllowance
from workers.commands import DatabaseCommand


class Command(DatabaseCommand):
    help = SUMMARIES["create_key"]

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", help="The account's user name.")
        parser.add_argument(
            "--staff",
            action="store_true",
            help=f"Make the account staff, in the group “{GROUP}”. They may {OPERATORS_MAY}.",
        )
        parser.add_argument(
            "--unlimited",
            action="store_true",
            help="Lift the daily allowance of an account that signed up on the site.",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        name = clean_text(options["name"])
        user = User.objects.filter(username=name).first()
        if user is None:
            user = User(username=name)
            user.set_unusable_password()
        if not user.is_active:
            raise CommandError("That account is deactivated. Activate it in the admin first.")
        try:
            user.full_clean()
        except ValidationError as error:
            raise CommandError(" ".join(error.messages)) from None
        user.save()
        if options["staff"]:
            make_operator(user)
        allowance = PlayAllowance.objects.filter(owner=user)
        if options["unlimited"]:
            allowance.delete()
        elif allowance.exists() and not user.is_staff:
            self.stderr.write(
                "This account signed up on the site, so it has a daily allowance. --unlimited lifts it.", str
            )
        self.stdout.write(create_key(user))
