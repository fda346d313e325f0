import json
import os

import pytest

from tests.support.model_endpoint import ModelEndpoint

# Before the libraries are imported: none of them may call its maker.
os.environ.update(HF_HUB_OFFLINE="1", HF_HUB_DISABLE_TELEMETRY="1", OPENAI_AGENTS_DISABLE_TRACING="1")


@pytest.fixture
def endpoint(monkeypatch):
    with ModelEndpoint() as endpoint:
        monkeypatch.setenv("MOCK_BASE_URL", endpoint.url)
        monkeypatch.setenv("MOCK_API_KEY", "none")
        yield endpoint


@pytest.fixture
def script(endpoint):
    """`script(actions)` makes the model write these, one a turn, in every episode."""

    def follow(actions):
        def reply(call):
            turn = sum(message["role"] == "assistant" for message in call.messages)
            return f"<think>Let me see.</think>Next:\n```json\n{json.dumps(actions[turn])}\n```"

        endpoint.handler = reply

    return follow


@pytest.fixture
def run_inspect(endpoint, tmp_path, monkeypatch):
    """`run_inspect(task_id, task_args, **eval_options)` gives the log."""
    import inspect_ai
    from inspect_ai.model import get_model

    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))

    def run(task_id, arguments, **options):
        model = get_model("openai-api/mock/test", base_url=endpoint.url, memoize=False, max_retries=0)
        options = {"model": model, "display": "none", "max_retries": 0, **options}
        task = f"deskbench/{task_id}" if isinstance(task_id, str) else task_id
        (log,) = inspect_ai.eval(task, task_args=arguments, log_dir=str(tmp_path), **options)
        assert log.status == "success", log.error
        return log

    return run


@pytest.fixture
def run_verifiers(endpoint):
    """`run_verifiers(task_id, **arguments)` gives a rollout of each evaluation case."""
    import asyncio
    import signal

    vf = pytest.importorskip("verifiers", reason="verifiers needs Python 3.11")
    handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}

    def run(task_id, **arguments):
        env = vf.load_environment("deskbench.adapters.verifiers", task_id=task_id, **arguments)
        client = vf.ClientConfig(api_base_url=endpoint.url, api_key_var="MOCK_API_KEY", max_retries=0)
        columns = ["step_rewards", "outcome", "episode_id"]
        return asyncio.run(env.evaluate(client, "test", state_columns=columns))["outputs"]

    yield run
    for number, handler in handlers.items():  # An environment installs its own.
        signal.signal(number, handler)
