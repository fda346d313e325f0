import threading

from deskbench.verify import verify
from episodes.models import Episode
from grading.drain import Drain
from leaderboard import services
from leaderboard.models import Submission
from tests.grading.judging import judge_settings, scoring
from tests.leaderboard.entries import CASES, played
from tests.support.model_endpoint import ModelEndpoint


def test_the_judges_zeros_stand_beside_a_ranked_score_that_still_replays(visitor, settings, monkeypatch):
    settings.JUDGE_MODEL = "test-judge"
    with ModelEndpoint(scoring(1, failing="")) as endpoint:
        for name, value in judge_settings(endpoint).items():
            monkeypatch.setenv(name, value)
        entry = played(suite="hard")
        Drain().run(threading.Event(), linger=0)
    services.refresh_judgement(entry.id)
    entry = Submission.objects.get()
    assert (entry.score, entry.judge_score, len(endpoint.calls)) == (1, 0.5, CASES)
    assert set(Episode.objects.filter(task_id="live_call").values_list("score", "rules_score")) == {(0, 1)}
    download = b"".join(visitor().get(f"/submissions/{entry.id}/episodes.jsonl"))
    replayed = verify(download.decode().split("\n"))
    assert (replayed.problems, replayed.estimate.mean) == ([], 1)
