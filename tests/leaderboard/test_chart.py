from itertools import combinations

from hypothesis import given, settings
from hypothesis import strategies as st

from leaderboard.chart import Box, lay_out
from leaderboard.models import Submission


def entry(name, score, cost):
    return Submission(name=name, score=score, low=max(score - 0.05, 0), high=min(score + 0.05, 1), cost=cost)


costs = st.none() | st.just(0.0) | st.floats(1e-8, 1e6)
entries = st.lists(st.builds(entry, st.text(min_size=1, max_size=60), st.floats(0, 1), costs), max_size=30)


@settings(max_examples=40)
@given(entries, st.sampled_from([(1040, 420), (330, 360)]))
def test_labels_stay_inside_and_touch_no_label_or_point(entries, size):
    chart = lay_out(entries, [entry("oracle", 1.0, None), entry("random", 0.01, None)], "cost", *size)
    boxes = [item.label.box for item in [*chart.points, *chart.levels] if item.label]
    assert len(chart.points) == sum(each.cost is not None for each in entries)
    assert not any(first.touches(second) for first, second in combinations(boxes, 2))
    assert all(0 <= box.left < box.right <= size[0] and 0 <= box.top < box.bottom <= size[1] for box in boxes)
    for point in chart.points:
        assert chart.plot.left <= point.x <= chart.plot.right
        assert not any(Box(point.x - 5, point.y - 5, point.x + 5, point.y + 5).touches(box) for box in boxes)


def test_close_entries_are_all_labelled_where_there_is_room():
    chart = lay_out(
        [entry(f"model {n}", 0.5 + n / 200, 2.0) for n in range(6)] + [entry("x", 0.1, 4)], [], "cost", 1040, 420
    )
    assert all(point.label for point in chart.points)
