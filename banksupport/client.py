"""Typed clients of the bank desk."""

from banksupport.env.models import BankSupportAction, BankSupportObservation, BankSupportState
from deskbench.client import AsyncEnv, AsyncVectorEnv, Env, VectorEnv
from deskbench.client.common import Client


class _Typed(Client):
    desk_name = "banksupport"
    observation_model = BankSupportObservation
    state_model = BankSupportState


class BankSupportEnv(_Typed, Env[BankSupportAction, BankSupportObservation, BankSupportState]):
    """The bank desk: in this process, or with `base_url` on a server."""


class AsyncBankSupportEnv(_Typed, AsyncEnv[BankSupportAction, BankSupportObservation, BankSupportState]):
    """`BankSupportEnv`, for asyncio."""


class BankSupportVectorEnv(_Typed, VectorEnv[BankSupportAction, BankSupportObservation]):
    """A group of rollouts of one case."""


class AsyncBankSupportVectorEnv(_Typed, AsyncVectorEnv[BankSupportAction, BankSupportObservation]):
    """`BankSupportVectorEnv`, for asyncio."""
