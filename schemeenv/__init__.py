"""The scheme desk: interview an applicant, check papers, then enrol, reject or escalate."""

from schemeenv.client import AsyncSchemeEnv, AsyncSchemeVectorEnv, SchemeEnv, SchemeVectorEnv
from schemeenv.env.models import SchemeAction, SchemeObservation, SchemeState

__all__ = [
    "AsyncSchemeEnv",
    "AsyncSchemeVectorEnv",
    "SchemeAction",
    "SchemeEnv",
    "SchemeObservation",
    "SchemeState",
    "SchemeVectorEnv",
]
