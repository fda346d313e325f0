import asyncio

import pytest

from deskbench.errors import DeskbenchError, Overloaded
from deskbench.options import Base, ResetOptions
from deskbench.registry import get_desk
from episodes.ids import new_id_text
from episodes.models import Episode
from episodes.play.calls import Caller
from episodes.play.planning import CallPlanner
from episodes.play.plans import CaseSource, EpisodeSetup, plan_opening
from episodes.play.service import play
from episodes.play.writer import Writer

pytestmark = pytest.mark.django_db(transaction=True)

BANK = Base(get_desk("banksupport"))


def opening(owner_id=None):
    desk = get_desk("schemeenv")
    setup = EpisodeSetup(new_id_text(), desk, "missing_data", owner_id=owner_id)
    return plan_opening(setup, CaseSource(desk.new_case("missing_data", 1), 1)).write


def commit_together(*writes):
    async def commit():
        writer = Writer()
        return await asyncio.gather(*(writer.commit([write]) for write in writes), return_exceptions=True)

    return asyncio.run(commit())


def test_a_row_that_the_database_refuses_spoils_no_other():
    writes = [opening() for _ in range(50)]
    results = commit_together(*writes[:25], opening(owner_id=404), *writes[25:])
    assert [place for place, result in enumerate(results) if isinstance(result, DeskbenchError)] == [25]
    assert {id.hex for id in Episode.objects.values_list("id", flat=True)} == {write.episode.id for write in writes}


def test_the_queue_is_bounded(settings):
    settings.DESKBENCH_MAX_QUEUED_WRITES = 2

    async def commit():
        await Writer().commit([opening() for _ in range(3)])

    with pytest.raises(Overloaded):
        asyncio.run(commit())
    assert not Episode.objects.exists()


def resets(count):
    return [ResetOptions(task_id="live_call")] * count


def test_other_calls_get_their_turn_while_a_long_batch_is_played(monkeypatch):
    monkeypatch.setattr("episodes.play.service._TURN_SECONDS", 0)
    planned, plan_reset = [], CallPlanner.reset

    async def noting(self, caller, *arguments):
        planned.append(caller.origin)
        return await plan_reset(self, caller, *arguments)

    async def both():
        batch = asyncio.ensure_future(play.batch(Caller(origin="long"), BANK, resets(20)))
        await asyncio.sleep(0)
        await play.reset(Caller(origin="short"), BANK, *resets(1))
        return await batch

    monkeypatch.setattr(CallPlanner, "reset", noting)
    assert all("observation" in result for result in asyncio.run(both()))
    assert planned.index("short") < 3


def test_batches_that_take_turns_count_against_the_queue(monkeypatch, settings):
    monkeypatch.setattr("episodes.play.service._TURN_SECONDS", 0)
    settings.DESKBENCH_MAX_QUEUED_WRITES = 5

    async def both():
        return await asyncio.gather(*(play.batch(Caller(), BANK, resets(3)) for _ in range(2)))

    played, refused = asyncio.run(both())
    assert ["observation" in result for result in played] == [True] * 3
    assert [result["error"]["status"] for result in refused] == [429] * 3
