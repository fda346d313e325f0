import json

import orjson
import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskbench import wire
from deskbench.errors import InvalidRequest

TEXT = st.text(st.characters(exclude_categories=()) | st.sampled_from("\x00\ud800\udfff"), max_size=5)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXT, inner, max_size=3),
    max_leaves=8,
)


@given(VALUES.map(lambda value: json.dumps(value).encode()) | st.binary(max_size=30))
def test_any_body_is_refused_or_can_be_stored(body):
    try:
        value = wire.loads(body)
    except InvalidRequest:
        return
    assert b"\\u0000" not in orjson.dumps(value)


@pytest.mark.parametrize("inner", ["1", '"\\u0000"', '"\\ud800"'])
def test_the_nesting_limit_is_the_same_on_every_path(inner):
    assert wire.loads("[" * 32 + inner + "]" * 32)
    for depth in (33, 100_000):
        with pytest.raises(InvalidRequest, match="32 deep"):
            wire.loads("[" * depth + inner + "]" * depth)


def test_brackets_in_text_are_not_nesting():
    assert wire.loads(json.dumps({"a": "[" * 100})) == {"a": "[" * 100}


@pytest.mark.parametrize("body", ["NaN", "[Infinity]", "[-Infinity]", "[1e999]", "[" + "9" * 5000 + "]"])
def test_numbers_that_are_not_finite_are_refused(body):
    with pytest.raises(InvalidRequest):
        wire.loads(body)
