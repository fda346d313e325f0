"""Which process may play a run, and with what agent. Keys stay in each process's environment."""

import os
from collections.abc import Sequence

from django.utils.crypto import salted_hmac

from deskbench.agents import Agent, Endpoint, FatalAgentError, ModelAgent, Sampling, Setup, load_agent
from evaluations.models import Run
from evaluations.setup import endpoint_of, handed_secrets, needs_own_worker, secrets_as_environment

OWN_RUNS = "DESKBENCH_OWN_RUNS"
"""Set by a command for its own worker. No other worker imports the code that a run names."""


def fingerprint(endpoint: Endpoint) -> str:
    """Equal only where the endpoint and its key are the same, and tells nothing about either."""
    secret = f"{endpoint.base_url} {endpoint.api_key}"
    return salted_hmac("evaluations.access", secret, algorithm="sha256").hexdigest()[:16]


def may_play(run: Run) -> bool:
    if needs_own_worker(run):
        return str(run.id) in os.environ.get(OWN_RUNS, "").split()
    if not (run.access or run.endpoint):
        return True
    try:
        endpoint = Endpoint.from_environment()
    except FatalAgentError:
        return False
    return run.access == fingerprint(endpoint) if run.access else run.endpoint == endpoint.public_url


def agent_for(run: Run) -> Agent:
    secrets = handed_secrets(run)
    if run.kind == Run.Kind.MODEL:
        extra_body = secrets.get("extra_body") or run.setup.get("extra_body", {})
        setup = Setup(run.setup.get("system_prompt", ""), extra_body, run.setup.get("tools", ""))
        endpoint = endpoint_of(run, secrets)
        return ModelAgent(run.player, endpoint, Sampling(**run.sampling), timeout=run.timeout, setup=setup)
    if run.kind == Run.Kind.BUILTIN and ":" in run.player:
        raise FatalAgentError(f"{run.player} is not a built-in agent.")
    return load_agent(secrets.get("agent", run.player), secrets.get("headers"), run.timeout)


def own_worker_environment(runs: Sequence[Run]) -> dict[str, str]:
    secrets = {name: value for run in runs for name, value in secrets_as_environment(run).items()}
    return {OWN_RUNS: " ".join(str(run.id) for run in runs), **secrets}
