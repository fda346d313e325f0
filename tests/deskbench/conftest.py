import pytest

from tests.grading.judging import judge_settings, scoring
from tests.support.model_endpoint import ModelEndpoint


@pytest.fixture
def judge(monkeypatch):
    """The judge that this process's settings name. It fails every call, quoting the agent's first reply."""
    with ModelEndpoint(scoring(1, failing="")) as endpoint:
        for name, value in judge_settings(endpoint).items():
            monkeypatch.setenv(name, value)
        yield endpoint
