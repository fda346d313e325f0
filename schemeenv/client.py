"""Typed clients of the scheme desk."""

from deskbench.client import AsyncEnv, AsyncVectorEnv, Env, VectorEnv
from deskbench.client.common import Client
from schemeenv.env.models import SchemeAction, SchemeObservation, SchemeState


class _Typed(Client):
    desk_name = "schemeenv"
    observation_model = SchemeObservation
    state_model = SchemeState


class SchemeEnv(_Typed, Env[SchemeAction, SchemeObservation, SchemeState]):
    """The scheme desk: in this process, or with `base_url` on a server."""


class AsyncSchemeEnv(_Typed, AsyncEnv[SchemeAction, SchemeObservation, SchemeState]):
    """`SchemeEnv`, for asyncio."""


class SchemeVectorEnv(_Typed, VectorEnv[SchemeAction, SchemeObservation]):
    """A group of rollouts of one case."""


class AsyncSchemeVectorEnv(_Typed, AsyncVectorEnv[SchemeAction, SchemeObservation]):
    """`SchemeVectorEnv`, for asyncio."""
