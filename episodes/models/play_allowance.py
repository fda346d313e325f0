from django.conf import settings
from django.db import models


class PlayAllowance(models.Model):
    """An account that has one may begin only so many practice episodes a day. Signing up on the site gives it one."""

    owner = models.OneToOneField(
        settings.AUTH_USER_MODEL, primary_key=True, on_delete=models.CASCADE, related_name="play_allowance"
    )
    day = models.DateField(null=True, help_text="The last day, in UTC, on which it began one.")
    used = models.PositiveIntegerField(default=0, help_text="How many it began on that day.")

    def __str__(self) -> str:
        return f"allowance of {self.owner}"
