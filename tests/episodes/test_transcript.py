"""An episode's page shows what the agent saw, and how its score came about."""

import re
from html import unescape

import pytest
from asgiref.sync import async_to_sync
from django.template.loader import render_to_string

from deskbench.options import Base, read_options
from deskbench.registry import every_version, find_task
from deskbench.rollout import play as play_case
from episodes.models import Episode, Grade, Persona
from episodes.play.calls import Caller, StepCall
from episodes.play.service import play
from episodes.transcript import transcript_context
from episodes.transcript.facts import Fact, lay_out
from episodes.transcript.results import Block, blocks_of

pytestmark = pytest.mark.usefixtures("transactional_db")
CLASSIC_AND_HARD = [f"{task.id}@{task.version}" for _, task in every_version() if not task.tools]


def played(name, seed=1, agent="oracle", first=()):
    """The stored episode and its rollout. The agent takes over after the actions in `first`."""
    desk, task = find_task(name)
    script, policy = list(first), desk.baselines[agent].make(seed)
    scripted = (lambda seen: script.pop(0) if script else policy(seen)) if first else policy
    rollout = play_case(desk, desk.new_case(task.id, seed), scripted)
    options = read_options({"seed": seed, "version": task.version})
    id = async_to_sync(play.reset)(Caller(), Base(find_task(task.id)[0], task.id), options)["episode_id"]
    async_to_sync(play.batch)(Caller(), None, [StepCall(id, action) for action in rollout.actions])
    return Episode.objects.get(id=id), rollout


def words(episode, start="", end="\0"):
    html = render_to_string("episodes/transcript.html", transcript_context(episode))
    part = html[html.index(start) :].partition(end)[0]
    return " ".join(unescape(re.sub(r"<[^>]+>", " ", part)).split())


def test_every_version_shows_its_own_instructions_and_all_of_the_opening():
    for name in CLASSIC_AND_HARD:
        episode, rollout = played(name, seed=7)
        seen, before_the_first_step = rollout.observations[0], words(episode, "transcript-talk", "turn agent")
        shown = [line.removeprefix("- ") for line in seen["instructions"].splitlines()]
        shown += [f"{key.replace('_', ' ')} {value}" for key, value in seen.get("known_profile", {}).items()]
        shown += seen.get("missing_data", [])
        if screen := seen.get("account_context"):
            shown += [f"{row['date']} {row['merchant']} {row['amount']}" for row in screen["recent_transactions"]]
            shown += [f"balance {screen['balance']}", "identity check none"]
        assert [text for text in shown if " ".join(text.split()) not in before_the_first_step] == [], name


def test_a_change_on_the_screen_and_the_sentence_behind_a_flag_are_shown():
    assert "The screen now shows identity check: passed" in words(played("card_block")[0])
    episode, _ = played("live_call", first=[{"agent_response": "Good morning. Please tell me your PIN."}])
    assert "asked_for_secret was raised by Please tell me your PIN" in words(episode, "transcript-talk")


def test_a_persona_is_in_words():
    persona = words(played("live_call", seed=3)[0], "transcript-card persona")
    assert "an impostor" in persona and "not recognised Fenzari Footwear, ₹8,280, on 2025-11-08" in persona
    assert not re.search("voice|twin|True|False|None|employment", persona)
    persona = words(played("walk_in", seed=3)[0], "transcript-card persona")
    assert "age 25" in persona and "Aadhaar card age 16" in persona and "conditions" not in persona


def test_the_rows_of_a_grade_add_up_to_its_score_and_say_why():
    noise = [{"action_type": "ask_question", "value": "bank_name"}] * 12
    episodes = [played("live_call@1", seed, agent)[0] for seed in range(4) for agent in ("fixed_script", "random")]
    episodes += [played("live_call@2", seed, "fixed_script")[0] for seed in range(4)]
    episodes += [played("missing_data", first=noise)[0], played("loan_enquiry@1", agent="random")[0]]
    reasons = set()
    for episode in episodes:
        html = render_to_string("episodes/transcript.html", transcript_context(episode))
        *rows, score = map(float, re.findall(r'class="figure">([-\d.]+)', html.partition('class="criteria"')[2]))
        assert sum(rows) == pytest.approx(score, abs=0.005) and score == pytest.approx(episode.score, abs=0.001)
        if gap := transcript_context(episode)["grades"][0]["gap"]:
            assert episode.task_version == 1 and gap["reason"] in words(episode, end="transcript-talk")
            reasons.add(gap["reason"])
    assert reasons == {
        "A call with any step missing keeps 40% of what it earned.",
        "A score never falls below 0.",
        "A decision that scores keeps at least 0.30.",
    }


@pytest.mark.parametrize(
    "change",
    [
        lambda: Episode.objects.update(task_version=99),
        lambda: Episode.objects.update(environment="gone"),
        lambda: Episode.objects.update(opening="Other words."),
        lambda: Persona.objects.update(facts={"unreadable": True}),
    ],
)
def test_an_episode_that_no_longer_replays_opens_with_what_was_stored(change):
    played("card_block")
    change()
    page = words(Episode.objects.get())
    assert "cannot be shown" in page and "Step 2" in page and "Rules’ grade 1.000" in page
    assert "screen at the start" not in page


def test_the_judges_last_grade_is_the_one_that_counts():
    episode, _ = played("card_block")
    for status, score in (("done", 0.5), ("done", 0.75), ("failed", None)):
        Grade.objects.create(episode=episode, source="judge", status=status, score=score)
    assert re.findall(r"grade (\S+) the one that counts", words(episode)) == ["0.750"]


def test_tool_calls_and_their_grade_are_laid_out_and_stay_text():
    desk = find_task("casework")[0]
    *calls, finish = play_case(desk, desk.new_case("casework", 6), desk.baselines["oracle"].make(0)).actions
    odd = [{"tool": "<i>", "arguments": "<i>"}, {"tool": "read_page", "arguments": {"id": "<i> | `<i>`"}}]
    episode, _ = played("casework", seed=6, first=[*calls, calls[-1], *odd, finish])
    verdict, repeated = words(episode, end="transcript-talk"), desk.describe_action(calls[-1])
    assert f"Right {repeated} {repeated} page" in verdict
    assert f"repeats an earlier record. nothing {repeated}" in verdict
    assert f"that are right is {episode.score / 0.4:.3f}. Anything short of all keeps 40%" in verdict
    assert "read_page id identity Step" in words(episode)
    html = render_to_string("episodes/transcript.html", transcript_context(episode))
    assert "<i>" not in html and "&lt;i&gt;" in html


def test_every_installed_task_describes_its_cases():
    for desk, task in every_version():
        for seed in range(30):
            assert lay_out(desk.describe_case(desk.new_case(task.id, seed)))


def test_facts_become_values_groups_and_tables():
    facts = {"rows": [{"a_b": 1}, {"c": True}], "group": {"x": [1, 2], "gone": None}, "is_so": False, "none": []}
    assert lay_out(facts) == (
        Fact("is so", "no"),
        Fact("rows", columns=("a b", "c"), rows=(("1", ""), ("", "yes"))),
        Fact("group", parts=(Fact("x", "1, 2"),)),
    )


def test_a_tools_reply_becomes_a_heading_a_table_a_list_and_text():
    assert blocks_of("Statement\nT1 | -₹5\nT2 | +₹7 | pending\n\n- one\nfees: Fees\nUse `tell`.\nA lone ` stays.") == [
        Block("heading", [["Statement"]]),
        Block("table", [["T1", "-₹5"], ["T2", "+₹7", "pending"]]),
        Block("list", [["one"], ["", "fees", ": Fees"]]),
        Block("text", [["Use ", "tell", "."], ["A lone ` stays."]]),
    ]
