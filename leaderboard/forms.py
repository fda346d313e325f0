from typing import Any

from django import forms
from django.contrib.auth.forms import AuthenticationForm, UserCreationForm
from django.contrib.auth.models import User
from django.contrib.auth.validators import ASCIIUsernameValidator

from deskbench.errors import InvalidRequest
from deskbench.registry import DEFAULT_SUITE, SUITES
from evaluations.cases import tasks_of
from evaluations.creation import describe_run
from evaluations.spec import RunSpec
from leaderboard.entries import describe_entry


class SignUpForm(UserCreationForm):
    # ASCII, so that no name on the board can look like another's.
    username = forms.CharField(
        label="User name",
        max_length=40,
        validators=[ASCIIUsernameValidator()],
        help_text="Shown beside your entries. Letters, digits and @.+-_",
        widget=forms.TextInput({"autocomplete": "username", "autocapitalize": "none"}),
    )

    class Meta:
        model = User
        fields = ["username"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["password1"].help_text = "At least 8 characters, and not a common one. It cannot be reset by email."
        self.fields["password2"].label, self.fields["password2"].help_text = "Password again", ""

    def clean_username(self) -> str:
        if User.objects.filter(username__iexact=(name := self.cleaned_data["username"])).exists():
            raise forms.ValidationError("That name is taken, in this or another letter case. If it is yours, sign in.")
        return name


class SignInForm(AuthenticationForm):
    def clean_username(self) -> str:
        """In any letter case, as sign-up compares names. Of two that an operator made alike, the exact one is meant."""
        typed = self.cleaned_data["username"]
        alike = list(User.objects.filter(username__iexact=typed).values_list("username", flat=True))
        return alike[0] if len(alike) == 1 else typed

    def get_invalid_login_error(self) -> forms.ValidationError:
        return forms.ValidationError("That name and password do not match an account.", code="invalid_login")


class KeyForm(forms.Form):
    name = forms.CharField(max_length=100, required=False)


class VerifiedEntryForm(forms.Form):
    """Once valid, it has the entry's `spec` and `details`."""

    model = forms.CharField(required=False, help_text="A model at the workers' API_BASE_URL, called with their key.")
    agent = forms.CharField(required=False, help_text="Or a built-in agent, such as oracle.")
    suite = forms.ChoiceField(choices=[(suite, suite) for suite in SUITES], initial=DEFAULT_SUITE)
    name = forms.CharField(required=False, help_text="On the board. Default: the model's name.")
    organisation = forms.CharField(required=False)
    link = forms.CharField(required=False)
    concurrency = forms.IntegerField(required=False, initial=RunSpec.concurrency)
    temperature = forms.FloatField(required=False, help_text="Default: the provider's.")
    input_price = forms.FloatField(required=False, help_text="US dollars per million tokens, for the cost column.")
    output_price = forms.FloatField(required=False)
    judge = forms.BooleanField(required=False, help_text="Have the LLM judge grade it too.")

    def clean(self) -> None:
        if self.errors:
            return
        given = {name: value for name, value in self.cleaned_data.items() if value is not None}
        details = [given.pop(name) for name in ("name", "organisation", "link")]
        try:
            self.spec = RunSpec(**given)
            describe_run(self.spec, tasks_of(self.spec), allow_code=False)
            self.details = describe_entry(self.spec, *details)
        except InvalidRequest as error:
            self.add_error(next((str(name) for name in error.loc if name in self.fields), None), str(error))
