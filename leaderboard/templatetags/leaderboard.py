import shlex

from django import template
from django.conf import settings

from deskbench import __version__
from evaluations.reports import markup
from leaderboard.suites import read_versions

register = template.Library()
_NONE = "–"
_LANGUAGES = {"en": "English", "hinglish": "Hinglish", "hi": "Hindi"}


@register.filter
def score(value: float | None) -> str:
    return f"{value:.3f}" if isinstance(value, int | float) else _NONE


@register.filter
def signed(value: float) -> str:
    return f"{round(value, 3) + 0.0:+.3f}".replace("-", "−")


@register.filter
def steps(value: float | None) -> str:
    return _NONE if value is None else f"{value:.1f}"


@register.filter
def dollars(value: float | None) -> str:
    if value is None:
        return _NONE
    return f"${value:.4f}" if 0 < value < 0.01 else f"${value:,.2f}"


@register.filter
def percent(share: float) -> str:
    return f"{100 * share:.1f}%"


@register.filter
def perfect(share: float | None) -> str:
    return _NONE if share is None else percent(share)


@register.filter
def amount(value: float | None) -> str:
    return _NONE if value is None else markup.amount(value)


@register.filter
def tag_value(value: str) -> str:
    return _LANGUAGES.get(value, spaced(value))


@register.filter
def spaced(name: str) -> str:
    return name.replace("_", " ")


@register.filter
def versions_in_words(versions: str) -> str:
    return ", ".join(f"{task_id}\N{NO-BREAK SPACE}v{version}" for task_id, version in read_versions(versions).items())


@register.simple_tag
def signup_is_open() -> bool:
    return settings.DESKBENCH_SIGNUP


@register.simple_tag
def install_source() -> str:
    """As one word of a shell's command line."""
    return settings.DESKBENCH_INSTALL_FROM and shlex.quote(settings.DESKBENCH_INSTALL_FROM)


@register.simple_tag
def deskbench_version() -> str:
    return __version__


@register.inclusion_tag("leaderboard/parts/interval.html")
def interval(mean: float, low: float, high: float, least: float = 0.0) -> dict[str, object]:
    """Drawn on a scale from `least` to 1."""
    at = [f"{100 * (value - least) / (1 - least):.1f}%" for value in (mean, low, high)]
    return {"at": at, "low": low, "high": high, "about_zero": least < 0}
