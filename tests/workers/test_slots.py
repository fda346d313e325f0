from workers.task import Slots


def test_a_full_queue_takes_no_slot_from_another():
    slots = Slots(per_queue=2)
    assert [slots.enter("evaluations", run) for run in "abc"] == [True, True, False]
    assert slots.enter("judge", "judge")
    assert slots.leave("evaluations", "a", force=False)
    assert slots.enter("evaluations", "c")


def test_a_call_woken_while_it_runs_looks_for_work_once_more():
    slots = Slots(per_queue=2)
    assert [slots.enter("judge", "judge") for _ in range(3)] == [True, False, False]
    assert not slots.leave("judge", "judge", force=False)
    assert slots.leave("judge", "judge", force=False)
    assert slots.enter("judge", "judge")
