"""How many generated cases a test looks at: a few in `make test`, and all with the slow tests."""

import pytest

FEW, ALL = 500, 10_000
FEW_THEN_ALL = [FEW, pytest.param(ALL, marks=pytest.mark.slow)]


def on_all(fixture):
    """For a test of shares, which a few cases cannot measure closely enough."""
    return pytest.mark.parametrize(fixture, FEW_THEN_ALL[1:], indirect=True)
