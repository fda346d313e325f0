from typing import Any

from django import forms

from deskbench.registry import SUITES, baseline_names, every_version, task_name
from evaluations.spec import DEFAULT_CASES, DEFAULT_SUITE, RunSpec


def _agents() -> list[tuple[str, str]]:
    names = baseline_names()
    return [("", "None: a model plays"), *((name, name) for name in names)]


class NewRunForm(forms.Form):
    """`RunSpec` checks the values."""

    model = forms.CharField(required=False, help_text="A model at the endpoint that the workers' settings name.")
    agent = forms.ChoiceField(label="Or a built-in agent", choices=_agents, required=False)
    suite = forms.ChoiceField(choices=[(name, name) for name in SUITES], initial=DEFAULT_SUITE)
    tasks = forms.MultipleChoiceField(
        label="Or these tasks", choices=lambda: [(task_name(task),) * 2 for _, task in every_version()], required=False
    )
    split = forms.CharField(
        required=False, help_text="train, dev, test, or an imported set with its task chosen above."
    )
    cases = forms.IntegerField(label="Cases per task", initial=DEFAULT_CASES)
    repeats = forms.IntegerField(initial=RunSpec.repeats)
    seed = forms.IntegerField(initial=RunSpec.seed, help_text="The same seed gives every agent the same cases.")
    concurrency = forms.IntegerField(initial=RunSpec.concurrency)
    temperature = forms.FloatField(required=False)
    max_tokens = forms.IntegerField(initial=RunSpec.max_tokens, required=False)
    input_price = forms.FloatField(required=False, help_text="Per million tokens.")
    output_price = forms.FloatField(required=False, help_text="Per million tokens.")
    judge = forms.BooleanField(label="Have the LLM judge grade it too", required=False)

    def spec(self) -> RunSpec:
        values: dict[str, Any] = {name: value for name, value in self.cleaned_data.items() if value is not None}
        if values["tasks"]:
            del values["suite"]
        return RunSpec(**values)
