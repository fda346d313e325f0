import pytest

from evaluations.playing.spacing import Spacing


def delays(*latencies, concurrency=64):
    spacing = Spacing()
    for seconds in latencies:
        spacing.note(seconds)
    return [spacing.delay(concurrency, now=100) for _ in range(3)]


def test_nothing_waits_before_a_call_has_been_timed():
    assert delays() == [0, 0, 0]


def test_a_burst_is_spread_over_less_than_the_fastest_call():
    assert delays(0.5, 0.2) == pytest.approx([0, 0.0025, 0.005])


def test_a_slow_model_does_not_widen_the_gap():
    assert delays(30, concurrency=2) == pytest.approx([0, 0.003, 0.006])
