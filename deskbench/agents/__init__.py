"""Agents of every kind behind one async interface: built-in, the user's own, and language models."""

from deskbench.agents.base import (
    Agent,
    AgentCrashed,
    AgentError,
    FatalAgentError,
    Move,
    Player,
    ProviderFailed,
    ProviderTimedOut,
)
from deskbench.agents.endpoint import Endpoint
from deskbench.agents.extraction import extract_action
from deskbench.agents.loading import load_agent
from deskbench.agents.model import ModelAgent, Sampling

__all__ = [
    "Agent",
    "AgentCrashed",
    "AgentError",
    "Endpoint",
    "FatalAgentError",
    "ModelAgent",
    "Move",
    "Player",
    "ProviderFailed",
    "ProviderTimedOut",
    "Sampling",
    "extract_action",
    "load_agent",
]
