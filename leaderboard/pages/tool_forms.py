"""A form for each tool of a task, built from the tool's JSON Schema."""

import json
from typing import Any

from django import forms
from django.http import QueryDict

from deskbench.desk import Json, ToolSpec
from deskbench.errors import InvalidRequest


class ToolForm(forms.Form):
    """Its fields have the tool's name in front, so that no argument's name meets another field of the page."""

    def __init__(self, tool: ToolSpec, data: QueryDict | None = None, draft: Json | None = None) -> None:
        super().__init__(data, prefix=tool.name)
        self.tool = tool
        required = tool.parameters.get("required", ())
        for name, schema in tool.parameters.get("properties", {}).items():
            about = {"label": name, "required": name in required, "help_text": schema.get("description", "")}
            self.fields[name] = _field(schema, about)
            self.initial[name] = (draft or {}).get(self.add_prefix(name))

    def action(self) -> Json:
        """Or `InvalidRequest`: a slip in a form should not use a step."""
        for name, errors in self.errors.items():
            raise InvalidRequest(f"{name}: {errors[0]}", name)
        given = {name: value for name, value in self.cleaned_data.items() if value not in (None, "")}
        return {"tool": self.tool.name, "arguments": given}


def _field(schema: Json, about: Json) -> forms.Field:
    kind = schema.get("type")
    if options := schema.get("enum", [True, False] if kind == "boolean" else []):
        values = {each if isinstance(each, str) else json.dumps(each): each for each in options}
        choices = [("", "Choose"), *((text, text) for text in values)]
        return forms.TypedChoiceField(choices=choices, coerce=values.__getitem__, **about)
    if kind in ("integer", "number"):
        number = forms.IntegerField if kind == "integer" else forms.FloatField
        return number(min_value=schema.get("minimum"), max_value=schema.get("maximum"), **about)
    widget = forms.TextInput({"autocomplete": "off", "autocapitalize": "none"})
    if kind == "string":
        return forms.CharField(max_length=schema.get("maxLength"), widget=widget, **about)
    about["help_text"] = f"{about['help_text']} As JSON.".strip()
    return _JsonField(widget=widget, **about)


class _JsonField(forms.CharField):
    def clean(self, value: Any) -> Any:
        text = super().clean(value)
        try:
            return json.loads(text) if text else None
        except (ValueError, RecursionError):
            raise forms.ValidationError("Enter valid JSON.") from None
