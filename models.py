"""The desks' actions, observations and states, where OpenEnv's users look for them in a checkout."""

from banksupport import BankSupportAction, BankSupportObservation, BankSupportState
from schemeenv import SchemeAction, SchemeObservation, SchemeState

__all__ = [
    "BankSupportAction",
    "BankSupportObservation",
    "BankSupportState",
    "SchemeAction",
    "SchemeObservation",
    "SchemeState",
]
