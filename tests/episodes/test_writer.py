import asyncio

import pytest

from deskbench.errors import DeskbenchError, Overloaded
from deskbench.registry import get_desk
from episodes.ids import new_id_text
from episodes.models import Episode
from episodes.play.plans import CaseSource, EpisodeSetup, plan_opening
from episodes.play.writer import Writer

pytestmark = pytest.mark.django_db(transaction=True)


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
