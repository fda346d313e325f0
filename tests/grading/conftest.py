import pytest

from tests.grading.judging import scoring
from tests.support.model_endpoint import ModelEndpoint


@pytest.fixture
def endpoint():
    with ModelEndpoint(scoring(0.5)) as endpoint:
        yield endpoint
