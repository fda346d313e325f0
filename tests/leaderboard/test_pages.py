import re
from html import unescape

import pytest
from asgiref.sync import async_to_sync
from django.db import connection
from django.test.utils import CaptureQueriesContext

from deskbench.registry import all_tasks
from episodes.models import Episode, Grade
from episodes.play.calls import WORKER, StepCall
from episodes.play.service import play
from leaderboard import services
from leaderboard.models import Submission
from tests.leaderboard.entries import CASES, account, play_out, played, row

SCRIPT = '"><script>alert(1)</script>'


def episode_links(response):
    return re.findall(r'href="/episodes/([^/]+)/[?"]', response.text)


def test_episodes_are_listed_worst_first_and_lead_to_each_other(visitor):
    entry, browser = played(agent=lambda index: [None, "oracle", "random"][index % 3]), visitor()
    ids = episode_links(browser.get(entry.get_absolute_url()))
    scores = [Episode.objects.get(id=id).rules_score or 0 for id in ids]
    assert len(ids) == 2 * CASES
    assert scores == sorted(scores) and scores[0] < scores[-1]
    second = browser.get(f"/episodes/{ids[1]}/")
    assert episode_links(second) == [ids[0], ids[2]]
    assert str(Episode.objects.get(id=ids[1]).persona.seed) in second.text


def test_each_fault_and_kind_leads_to_just_its_episodes(visitor):
    blunder = {"action_type": "approve_scheme", "value": "PMAY", "agent_response": "Please tell me your PIN."}
    entry, browser = played(agent=lambda index: index and "blunder", reply=blunder), visitor()
    faults = entry.breakdown["faults"]
    assert {"asked_for_secret", "unfinished"} <= {fault["name"] for fault in faults}
    assert [fault["cases"] for fault in faults] == sorted((fault["cases"] for fault in faults), reverse=True)
    wanted = [({"task": fault["task"], fault["type"]: fault["name"]}, fault["cases"]) for fault in faults]
    wanted += [({"task": kind["task"], "kind": kind["kind"]}, kind["n"]) for kind in entry.breakdown["kinds"]]
    for query, count in [*wanted, ({"flag": "secret"}, 0)]:
        assert len(episode_links(browser.get(entry.get_absolute_url(), query))) == count, query


def test_a_right_decision_is_no_fault_and_each_fault_opens_as_many_episodes_as_it_counts(visitor):
    entry = services.open_submission(account("asha"), "classic", name="Nosy")
    nosy = Episode.objects.filter(task_id="missing_data")[:2]
    noise = {"action_type": "ask_question", "value": "bank_name"}
    async_to_sync(play.batch)(WORKER, None, [StepCall(str(episode.id), noise) for episode in nosy])
    play_out(entry, lambda index: None if index % 2 and index not in [each.position for each in nosy] else "oracle")
    entry, browser = services.finish_submission(entry.id), visitor()
    assert Episode.objects.filter(outcome="optimal", rules_score__lt=1).count() == 2
    assert {fault["name"] for fault in entry.breakdown["faults"]} == {"noise_queries", "wasted_steps", "unfinished"}
    page = browser.get(entry.get_absolute_url()).text.partition("Commonest faults")[2].partition("</section>")[0]
    links = re.findall(r'href="(\?[^#]+)#episodes".*?(\d+) case', page)
    assert len(links) > 2
    for query, cases in links:
        assert len(episode_links(browser.get(entry.get_absolute_url() + unescape(query)))) == int(cases)


def test_next_and_back_stay_within_the_filter(visitor, monkeypatch):
    monkeypatch.setattr("leaderboard.pages.submissions._EPISODES_PER_PAGE", 3)
    entry, browser = played(), visitor()
    link, walked = (
        re.search(r'href="(/episodes/[^"]+)', browser.get(f"{entry.get_absolute_url()}?task=walk_in").text),
        [],
    )
    while link:
        walked.append(page := browser.get(link[1]).text)
        link = re.search(r'rel="next" href="([^"]+)', page)
    assert [re.search(r"\d+ of \d+, worst", page)[0] for page in walked] == [f"{n} of 4, worst" for n in (1, 2, 3, 4)]
    assert all("<h1>Walk in" in page for page in walked)
    assert f'href="{entry.get_absolute_url()}?task=walk_in&amp;page=2#episodes"' in walked[-1]
    other = Episode.objects.filter(task_id="live_call").first()
    assert "of 8, worst" in browser.get(f"/episodes/{other.id}/?task=walk_in").text


def test_an_open_submissions_pages_show_no_kind_seed_or_unbegun_case(visitor):
    entry = services.open_submission(account("asha"), "hard", name="Mine")
    play_out(entry, lambda index: None if index else "random")
    done, reserved = Episode.objects.order_by("position")[:2]
    owner = visitor("asha")
    page = owner.get(entry.get_absolute_url(), {"kind": reserved.persona.kind})
    assert f"1 of {2 * CASES} cases" in page.text and not episode_links(page)
    transcript = owner.get(f"/episodes/{done.id}/").text
    assert "Hidden until" in transcript and str(done.persona.seed) not in transcript
    for path in (f"/episodes/{reserved.id}/", f"/play/{reserved.id}/", f"/submissions/{entry.id}/episodes.jsonl"):
        assert owner.get(path).status_code == 404
    for path in (entry.get_absolute_url(), f"/episodes/{done.id}/"):
        assert visitor("ravi").get(path).status_code == 404


def test_markup_in_names_and_transcripts_stays_text(visitor):
    browser = visitor("asha", is_staff=True)
    reply = {"action_type": "reject_applicant", "value": SCRIPT, "agent_response": SCRIPT}
    link = f"https://example.org/{SCRIPT}"
    entry, other = played(name=SCRIPT, model=SCRIPT + "m", organisation=SCRIPT, link=link, reply=reply), row("b", 0.5)
    pages = ["/?suite=hard", f"/?q={SCRIPT}", f"/?suite={SCRIPT}", "/accounts/", f"/compare/?a={entry.id}&b={other.id}"]
    pages += [f"{entry.get_absolute_url()}?kind={SCRIPT}&skill={SCRIPT}", "/admin/leaderboard/submission/"]
    pages += [f"/admin/leaderboard/submission/{entry.id}/change/"]
    for path in pages + [f"/episodes/{episode.id}/" for episode in Episode.objects.all()]:
        reply = browser.get(path)
        assert "&lt;script&gt;alert" in reply.text and "<script>" not in reply.text, path
        assert "default-src 'self'" in reply["Content-Security-Policy"]


@pytest.mark.parametrize("task_id", all_tasks())
def test_each_task_has_a_page_with_its_rules_and_an_example(visitor, task_id):
    page = visitor().get(f"/tasks/{task_id}/")
    assert 'class="rules"' in page.text and "Step 1" in page.text and "Rules’ grade" in page.text
    assert f'href="/tasks/{task_id}/"' in visitor().get("/tasks/").text
    assert not Episode.objects.exists()


def test_a_missing_page_is_one_of_the_sites(visitor):
    page = visitor().get("/tasks/nonsense/")
    assert page.status_code == 404 and "Back to the leaderboard" in page.text


def test_queries_do_not_grow_with_the_board(visitor):
    staff = visitor("asha", is_staff=True)
    entry, other = played(), row("other", 0.5, table="verified")
    row("oracle", 1.0, table="baseline")
    pages = [
        "/?suite=hard",
        "/leaderboard.csv",
        "/api/v1/leaderboard/",
        "/api/v1/submissions/",
        "/accounts/",
        "/tasks/",
    ]
    pages += [entry.get_absolute_url(), f"/episodes/{Episode.objects.first().id}/", "/admin/leaderboard/submission/"]
    pages += [f"/compare/?a={entry.id}&b={other.id}"]

    def count(path):
        with CaptureQueriesContext(connection) as queries:
            assert staff.get(path).status_code == 200
        return len(queries)

    few = {path: count(path) for path in pages}
    owners = [account("asha"), *(account(f"owner{number}") for number in range(30))]
    Submission.objects.bulk_create(
        row(
            f"e{n}",
            n / 1000,
            save=False,
            **({"owner": owners[n % 31], "number": n + 2} if n % 3 else {"table": "verified"}),
        )
        for n in range(1000)
    )
    assert {path: count(path) for path in pages} == few
    assert max(few.values()) <= 12


def test_the_judges_score_needs_one_judge_on_every_episode(visitor):
    entry = played(suite="classic", agent=lambda index: "random")
    first, *others = bank = list(Episode.objects.filter(environment="banksupport"))

    def judge(model, episodes):
        Grade.objects.bulk_create(
            Grade(episode=episode, source="judge", status="done", score=0.5, model=model) for episode in episodes
        )
        services.refresh_judgement(entry.id)
        return Submission.objects.get()

    assert judge("one", others).judge_score is None
    assert judge("another", [first]).judge_score is None
    assert ">Judge<" not in visitor().get("/?suite=classic").text
    judged = judge("one", [first])
    schemes = sum(task["mean"] for id, task in entry.tasks.items() if id not in {e.task_id for e in bank})
    assert (judged.judge_score, judged.judge_model) == (pytest.approx((schemes + 3 * 0.5) / 7), "one")
    assert judged.score == entry.score
    assert ">Judge<" in visitor().get("/?suite=classic").text
