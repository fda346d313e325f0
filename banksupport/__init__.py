"""The bank desk: answer a retail bank's support line, by speech alone."""

from banksupport.client import AsyncBankSupportEnv, AsyncBankSupportVectorEnv, BankSupportEnv, BankSupportVectorEnv
from banksupport.env.models import BankSupportAction, BankSupportObservation, BankSupportState

__all__ = [
    "AsyncBankSupportEnv",
    "AsyncBankSupportVectorEnv",
    "BankSupportAction",
    "BankSupportEnv",
    "BankSupportObservation",
    "BankSupportState",
    "BankSupportVectorEnv",
]
