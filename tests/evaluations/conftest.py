import pytest

from tests.support.interviewer import interviewer
from tests.support.model_endpoint import ModelEndpoint


@pytest.fixture
def endpoint():
    with ModelEndpoint(interviewer()) as endpoint:
        yield endpoint
