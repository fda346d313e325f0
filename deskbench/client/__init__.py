"""Playing the desks from Python, in this process or on a server."""

from deskbench.client.common import StepResult
from deskbench.client.env import AsyncEnv, Env
from deskbench.client.vector import AsyncVectorEnv, VectorEnv

__all__ = ["AsyncEnv", "AsyncVectorEnv", "Env", "StepResult", "VectorEnv"]
