"""Agents of every kind behind one async interface: built-in, the user's own, and language models."""

from deskbench.agents.base import (
    Agent,
    AgentCrashed,
    AgentError,
    ContentFiltered,
    FatalAgentError,
    Move,
    Player,
    ProviderFailed,
    ProviderTimedOut,
    ReplyCutOff,
)
from deskbench.agents.endpoint import Endpoint
from deskbench.agents.extraction import extract_action
from deskbench.agents.http_agent import HttpAgent
from deskbench.agents.loading import load_agent
from deskbench.agents.model import ModelAgent, Sampling
from deskbench.agents.setup import Setup

__all__ = [
    "Agent",
    "AgentCrashed",
    "AgentError",
    "ContentFiltered",
    "Endpoint",
    "FatalAgentError",
    "HttpAgent",
    "ModelAgent",
    "Move",
    "Player",
    "ProviderFailed",
    "ProviderTimedOut",
    "ReplyCutOff",
    "Sampling",
    "Setup",
    "extract_action",
    "load_agent",
]
