from types import SimpleNamespace

import pytest
from django.urls import get_resolver

from deskbench import registry
from tests.evaluations.tagged_desk import TaggedDesk
from tests.support.interviewer import interviewer
from tests.support.model_endpoint import ModelEndpoint
from tests.support.trial_version import forget_desks


@pytest.fixture
def endpoint():
    with ModelEndpoint(interviewer()) as endpoint:
        yield endpoint


@pytest.fixture
def tagged_desk():
    get_resolver().url_patterns  # noqa: B018 (built now, or later tests would be served this desk)
    forget_desks()
    registry._entry_points()["tagged"] = SimpleNamespace(load=lambda: TaggedDesk)
    yield
    forget_desks()
