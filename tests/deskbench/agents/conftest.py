import pytest

from tests.support.model_endpoint import ModelEndpoint


@pytest.fixture
def server():
    with ModelEndpoint() as server:
        yield server
