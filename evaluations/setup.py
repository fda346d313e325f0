"""A run's own prompt, tools and connection: the part that is recorded, and the secrets that are not.

The secrets go from the command to its own worker in that worker's environment.
"""

import json
import os
from dataclasses import replace

from deskbench.agents import Endpoint, FatalAgentError, Setup
from deskbench.agents.loading import is_url
from deskbench.agents.toolbox import tool_mode
from deskbench.client.urls import public_url
from deskbench.desk import Json
from deskbench.errors import InvalidRequest
from deskbench.registry import find_task
from evaluations.models import Run
from evaluations.spec import RunSpec

_SECRETS = "DESKBENCH_RUN_{}"
_WHERE_GIVEN = {
    "headers": "its headers ({headers}) with --header",
    "extra_body": "the same --extra-body",
    "agent": "its whole URL with --agent",
    "endpoint": "its endpoint's whole URL with --plan",
}


def recorded_setup(spec: RunSpec, tasks: list[str]) -> Json:
    setup: Json = {}
    if spec.model.strip():
        setup = spec.setup().as_json()
        setup["tools_used"] = {task.id: tool_mode(desk, task.id, spec.tools) for desk, task in map(find_task, tasks)}
        setup |= {"endpoint": spec.endpoint and public_url(spec.endpoint), "key_env": spec.key_env}
    secrets = secrets_of(spec)
    setup |= {"headers": sorted(secrets.get("headers", ())), "withheld": sorted(secrets)}
    return {name: value for name, value in setup.items() if value}


def secrets_of(spec: RunSpec) -> Json:
    """What this contender needs and its record cannot hold."""
    if agent := spec.agent.strip():
        secrets: Json = (
            {"headers": spec.headers, "agent": agent != public_url(agent) and agent} if is_url(agent) else {}
        )
    else:
        secrets = {
            "headers": spec.headers,
            "extra_body": spec.setup().secrets() and spec.extra_body,
            "endpoint": spec.endpoint and spec.endpoint.rstrip("/") != public_url(spec.endpoint) and spec.endpoint,
        }
    return {name: value for name, value in secrets.items() if value}


def restore_secrets(run: Run, given: Json) -> None:
    """For a resumed run, from the `headers`, `extra_body`, `agent` and `endpoint` that were given again."""
    as_recorded = {
        "headers": {name.lower() for name in given.get("headers", ())}
        == {name.lower() for name in run.setup.get("headers", ())},
        "extra_body": Setup(extra_body=given.get("extra_body", {})).as_json().get("extra_body")
        == run.setup.get("extra_body"),
        "agent": public_url(given.get("agent", "")) == run.player,
        "endpoint": public_url(given.get("endpoint", "")) == run.setup.get("endpoint"),
    }
    withheld = run.setup.get("withheld", [])
    if missing := [_WHERE_GIVEN[name] for name in withheld if not as_recorded[name]]:
        wanted = " and ".join(missing).format(headers=", ".join(run.setup.get("headers", ())))
        raise InvalidRequest(f"Secrets are not stored. To go on with {run}, give its --plan again, or else {wanted}.")
    run.secrets = {name: given[name] for name in withheld}


def needs_own_worker(run: Run) -> bool:
    """Whether only the worker that the command starts has what it takes: the user's code, key or secrets."""
    return run.kind == Run.Kind.CUSTOM or any(name in run.setup for name in ("endpoint", "key_env", "withheld"))


def secrets_as_environment(run: Run) -> dict[str, str]:
    return {_SECRETS.format(run.id.hex): json.dumps(run.secrets)} if run.secrets else {}


def handed_secrets(run: Run) -> Json:
    secrets: Json = json.loads(os.environ.get(_SECRETS.format(run.id.hex), "{}"))
    if missing := [name for name in run.setup.get("withheld", ()) if name not in secrets]:
        raise FatalAgentError(f"This worker lacks the run's {missing[0]}. Go on with: deskbench eval --resume {run.id}")
    return secrets


def endpoint_of(run: Run, secrets: Json) -> Endpoint:
    """An endpoint of the run's own is sent no key but the one that the run names."""
    key = None
    if (name := run.setup.get("key_env")) and not (key := os.environ.get(name, "").strip()):
        raise FatalAgentError(f"{name} is not set. It holds the key of {run.agent}.")
    url = secrets.get("endpoint") or run.setup.get("endpoint")
    endpoint = Endpoint(url, key) if url else Endpoint.from_environment(api_key=key)
    return replace(endpoint, headers=secrets.get("headers", {}))
