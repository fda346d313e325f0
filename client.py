"""The desks' clients, where OpenEnv's users look for them in a checkout."""

from banksupport import AsyncBankSupportEnv, BankSupportEnv
from schemeenv import AsyncSchemeEnv, SchemeEnv

__all__ = ["AsyncBankSupportEnv", "AsyncSchemeEnv", "BankSupportEnv", "SchemeEnv"]
