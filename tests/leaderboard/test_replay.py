import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from deskbench.errors import DeskbenchError
from deskbench.verify import verify
from tests.leaderboard.entries import played


@pytest.fixture
def download(database, client):
    entry = played(agent=lambda index: ["oracle", "random", None][index % 3])
    text = b"".join(client.get(f"/submissions/{entry.id}/episodes.jsonl").streaming_content).decode()
    return entry, [json.loads(line) for line in text.split("\n") if line]


def replay(path):
    output = StringIO()
    call_command("replay", str(path), stdout=output, stderr=output)
    return output.getvalue()


def test_a_download_replays_to_the_boards_figures_however_it_was_saved(download, tmp_path):
    entry, records = download
    assert verify(map(json.dumps, records)).estimate == entry.estimate
    for encoding in ("utf-8", "utf-8-sig", "utf-16"):
        (tmp_path / "saved").write_text("\r\n\r\n".join(map(json.dumps, records)), encoding=encoding, newline="")
        assert f"replayed score        {entry.score:.3f}" in replay(tmp_path / "saved")


def test_replies_are_replayed_to_the_letter(database, client, tmp_path):
    # Normalised, these signs would double, and the reply would be too long to earn anything.
    said = "Could you please confirm your full name and date of birth?\u2028" + " Thank you." + "\U0001d15e" * 600
    entry = played(suite="classic", reply={"action_type": "escalate", "agent_response": said})
    (tmp_path / "saved").write_bytes(b"".join(client.get(f"/submissions/{entry.id}/episodes.jsonl").streaming_content))
    assert entry.tasks["card_block"]["mean"] > 0
    assert "Every case, reward and score matches" in replay(tmp_path / "saved")


TAMPERING = {
    "is given as": lambda records: records[0]["submission"].update(score=0.999),
    "given a score": lambda records: records[3].update(rules_score=1.0),
    "given a reward": lambda records: records[1]["steps"][0].update(reward=7),
    "persona": lambda records: records[1].update(seed=5),
    "after its end": lambda records: records[1]["steps"].append(records[1]["steps"][-1]),
    "missing": lambda records: records.pop(3),
    "more than once": lambda records: records[3].update(records[1], index=2),
    "given a reply": lambda records: records[1]["steps"][0].update(reply="You are right."),
    "given an opening": lambda records: records[1].update(opening="Hello."),
    "given `flags`": lambda records: records[1]["steps"][0].update(flags=["rude"]),
    "given an outcome": lambda records: records[1].update(outcome="splendid"),
    "given a status": lambda records: records[3].update(status="finished"),
    "given `explanation`": lambda records: records[1]["grades"][0].update(explanation="Superb."),
    "given `criteria`": lambda records: records[1]["grades"][0]["criteria"].popitem(),
    "0 grades by the rules": lambda records: records[1]["grades"].clear(),
    "not that of its grade": lambda records: records[3].update(score=1.0),
    "submission is given an interval": lambda records: records[0]["submission"].update(ci95=[0.9, 1.0]),
    "given `played`": lambda records: records[0]["submission"].update(played=8),
    "submission is given `steps`": lambda records: records[0]["submission"].update(steps=0.5),
    "walk_in is given a mean": lambda records: records[0]["submission"]["tasks"]["walk_in"].update(mean=0.987),
    "walk_in is given an interval": lambda records: records[0]["submission"]["tasks"]["walk_in"].update(ci95=None),
    "not those of its episodes": lambda records: records[0]["submission"].update(tasks=[]),
    "not those of the suite": lambda records: records[0]["submission"].update(suite="classic"),
}


def test_each_kind_of_tampering_is_named(download, tmp_path):
    for message, tamper in TAMPERING.items():
        records = json.loads(json.dumps(download[1]))
        tamper(records)
        assert message in " ".join(verify(map(json.dumps, records)).problems)
    (tmp_path / "file").write_text("\n".join(map(json.dumps, records)))
    with pytest.raises(CommandError, match="does not match"):
        replay(tmp_path / "file")


def test_a_file_that_cannot_be_replayed_is_explained(download, tmp_path):
    head, first, *_ = download[1]
    old = {"submission": head["submission"] | {"task_versions": {"walk_in": 0}}}
    for message, lines in {
        "names no submission": [],
        "Line 2 is not one whole": [json.dumps(head), json.dumps(first)[:50]],
        "Line 2 .* has no 'task_id'": [json.dumps(head), "{}"],
        "Line 2 is not an episode": [json.dumps(head), "[]"],
        "walk_in version 0": [json.dumps(old)],
    }.items():
        with pytest.raises(DeskbenchError, match=message):
            verify(lines)
    with pytest.raises(CommandError, match="Cannot read"):
        replay(tmp_path / "absent")
