"""Which process may play a run, and with what agent. Keys stay in each process's environment."""

import os

from django.utils.crypto import salted_hmac

from deskbench.agents import Agent, Endpoint, FatalAgentError, ModelAgent, Sampling, load_agent
from evaluations.models import Run

OWN_RUNS = "DESKBENCH_OWN_RUNS"
"""Set by a command for its own worker. No other worker imports the code that a run names."""


def fingerprint(endpoint: Endpoint) -> str:
    """Equal only where the endpoint and its key are the same, and tells nothing about either."""
    secret = f"{endpoint.base_url} {endpoint.api_key}"
    return salted_hmac("evaluations.access", secret, algorithm="sha256").hexdigest()[:16]


def may_play(run: Run) -> bool:
    if run.kind == Run.Kind.CUSTOM:
        return str(run.id) in os.environ.get(OWN_RUNS, "").split()
    if not (run.access or run.endpoint):
        return True
    try:
        endpoint = Endpoint.from_environment()
    except FatalAgentError:
        return False
    return run.access == fingerprint(endpoint) if run.access else run.endpoint == endpoint.public_url


def agent_for(run: Run) -> Agent:
    if run.kind == Run.Kind.MODEL:
        return ModelAgent(run.agent, Endpoint.from_environment(), Sampling(**run.sampling), timeout=run.timeout)
    if run.kind == Run.Kind.BUILTIN and ":" in run.agent:
        raise FatalAgentError(f"{run.agent} is not a built-in agent.")
    return load_agent(run.agent)
