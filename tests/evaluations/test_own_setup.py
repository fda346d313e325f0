"""Prompts, headers, plans and HTTP agents in `deskbench eval`."""

import json

import pytest
from django.core.management import CommandError, call_command

from deskbench.errors import InvalidRequest
from evaluations.console.contenders import warnings_for
from evaluations.console.plan import read_plan
from evaluations.creation import describe_run
from evaluations.models import Run
from evaluations.spec import RunSpec
from tests.support.interviewer import STEPS, TASK, interviewer
from tests.support.model_endpoint import ModelEndpoint, Reply

RIGHT = interviewer()
SECRETS = {"KEY_A": "sk-first-0123456789", "GATE": "gate-4711", "QUERY": "in-query-99", "BODY": "in-body-77"}
PLAN = """\
tasks: boundary_fraud
cases: 2
contenders:
  - label: terse
    model: m
    endpoint: {first}?api-version=1&api_key=${{QUERY}}
    key_env: KEY_A
    system_prompt: terse.txt
    headers: {{X-Gate: "Bearer ${{GATE}}"}}
    extra_body: {{top_k: 20, chat_template_kwargs: {{enable_thinking: false}}, api_key: "${{BODY}}"}}
    price: [1, 2]
  - label: plain
    model: m
    endpoint: {second}
    reasoning-effort: high
  - agent: {second}/act?token=${{QUERY}}
    label: service
    temperature: 0
"""


def assert_no_secret(site, *outputs):
    kept = [path.read_bytes() for path in site.home.rglob("*") if path.is_file()]
    for secret in SECRETS.values():
        assert not any(secret.encode() in data for data in (*kept, *(output.encode() for output in outputs)))


def test_a_plan_plays_each_contender_with_its_own_set_up_and_keeps_no_secret(make_site, endpoint, tmp_path):
    def model_or_agent(call):
        return Reply(body=RIGHT(call).content) if "/act" in call.path else RIGHT(call)

    site, plan = (
        make_site(**SECRETS, OPENAI_API_KEY="sk-for-another", DESKBENCH_LOG_LEVEL="DEBUG"),
        tmp_path / "plan.yaml",
    )
    (tmp_path / "terse.txt").write_text("Be terse.\n", "utf-16")
    endpoint.handler = lambda call: Reply(
        f"Refused: {call.path} {call.headers} {call.body['api_key']}"[-280:], status=400
    )
    with ModelEndpoint(model_or_agent) as second:
        plan.write_text(PLAN.format(first=endpoint.url, second=second.url))
        first_try = site.run("eval", "--plan", plan, "--json", check=False)
    terse, plain, service = json.loads(first_try.stdout)["runs"]

    assert [(run["agent"], run["mean"]) for run in (terse, plain, service)] == [
        *(("terse", None), ("plain", 1), ("service", 1))
    ]
    assert "[key]" in terse["error"]
    assert f"{second.url}/act is not a model, so it ignores temperature." in first_try.stderr
    assert (second.calls[0].body["reasoning_effort"], second.calls[0].headers["authorization"]) == (
        "high",
        "Bearer none",
    )
    assert second.calls[-1].path == f"/v1/act?token={SECRETS['QUERY']}"

    endpoint.handler = RIGHT
    (tmp_path / "terse.txt").write_text("Be wordy.")
    refused = site.run("eval", "--resume", terse["id"], check=False)
    assert (refused.returncode, "give its --plan again" in refused.stderr) == (2, True)
    resumed = site.run("eval", "--resume", terse["id"], "--plan", plan, "--max-tokens", 999, "--json", "--out", "out")
    (terse,), call = json.loads(resumed.stdout)["runs"], endpoint.calls[-1]

    assert (terse["player"], terse["mean"], terse["cost"]) == ("m", 1, pytest.approx(2 * STEPS * 20 / 1e6))
    assert call.path == f"/v1/chat/completions?api-version=1&api_key={SECRETS['QUERY']}"
    assert (call.headers["authorization"], call.headers["x-gate"]) == (f"Bearer {SECRETS['KEY_A']}", "Bearer gate-4711")
    assert call.messages[0]["content"].endswith("\n\nBe terse.")
    extra = {"top_k": 20, "chat_template_kwargs": {"enable_thinking": False}}
    assert call.body.items() > (extra | {"api_key": SECRETS["BODY"], "max_tokens": 999, "model": "m"}).items()
    assert "terse does not take the plan's new system_prompt." in resumed.stderr
    assert terse["setup"] == {
        "system_prompt": "Be terse.",
        "extra_body": extra | {"api_key": "[withheld]"},
        "tools_used": {TASK: "text"},
        "endpoint": endpoint.url,
        "key_env": "KEY_A",
        "headers": ["X-Gate"],
        "withheld": ["endpoint", "extra_body", "headers"],
    }
    assert "Be terse." in next(site.home.glob("out/*/run_manifest_*.json")).read_text()
    assert_no_secret(site, first_try.stdout, first_try.stderr, refused.stderr, resumed.stdout, resumed.stderr)


def test_the_flags_set_up_a_model_and_a_resume_needs_its_header_again(make_site, endpoint):
    site, header = make_site(API_BASE_URL=endpoint.url), f"api-key: {SECRETS['GATE']}"
    endpoint.handler = lambda call: Reply(f"Wrong: {call.headers['api-key']}", status=401)
    flags = ["--label", "mine", "--header", header, "--extra-body", '{"seed": 1}', "--task", TASK, "--cases", 1]
    failed = site.run("eval", "--model", "m", *flags, "--json", check=False)
    id = json.loads(failed.stdout)["runs"][0]["id"]
    assert "its headers (api-key) with --header" in site.run("eval", "--resume", id, check=False).stderr
    endpoint.handler = RIGHT
    done = site.run("eval", "--resume", id, "--header", header)
    assert "mine  completed" in done.stdout
    assert (endpoint.calls[-1].body["seed"], endpoint.calls[-1].headers["api-key"]) == (1, SECRETS["GATE"])
    assert_no_secret(site, failed.stdout, failed.stderr, done.stdout, done.stderr)


def refusal(*arguments):
    with pytest.raises(CommandError) as error:
        call_command("eval", *map(str, arguments))
    assert (error.value.returncode, Run.objects.count()) == (2, 0)
    assert "hush" not in str(error.value)
    return str(error.value)


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("temprature: 1", "Did you mean temperature?"),
        ("temperature: 9", "must be from 0 to 2"),
        ("max_tokens: 4k", "must be a whole number"),
        ("api_key: hush", "`key_env` names the variable"),
        ("key_env: gsk_hush", "not the key"),
        ("key_env: NOT_SET_ANYWHERE", "NOT_SET_ANYWHERE is not set"),
        ("endpoint: localhost:8080?key=hush", "must be a URL"),
        ("headers: {X-Key: '${NOT_SET_ANYWHERE}'}", "NOT_SET_ANYWHERE is not set"),
        ("headers: {Host: hush}", "set by Deskbench"),
        ("system_prompt: Be brief.", "names a file"),
        ("extra_body: {stream: true}", "may not set `stream`"),
        ("extra_body: &self {a: *self}", "nested up to 8 deep"),
        ("price: 3", "two numbers"),
        ("tools: both", "text or native"),
        ("label: ORACLE", "two contenders are called"),
        ("model: again", "given twice"),
        ("label: a: b", "not valid YAML"),
    ],
)
def test_a_bad_plan_is_refused_with_its_line_before_anything_is_played(tmp_path, line, cause):
    (plan := tmp_path / "plan.yaml").write_text(f"contenders:\n  - agent: oracle\n  - model: m\n    {line}\n")
    message = refusal("--plan", plan)
    assert message.startswith(f"{plan}, line 4: ")
    assert cause in message


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--header", "hush"], "'Name: value'"),
        (["--header", "X-Key: hush\r\nHost: x"], "on one line"),
        (["--extra-body", "{'key': 'hush'}"], "takes JSON"),
        (["--extra-body", "[1]"], "is a JSON object"),
        (["--system-prompt", "absent.txt"], "Cannot read absent.txt"),
        (["--label", "one", "--agent", "oracle"], "use --plan"),
        (["--plan", "plan.yaml"], "leave out --model"),
        (["--publish", "--system-prompt", __file__], "desk's own instructions"),
    ],
)
def test_bad_flags_are_refused(arguments, cause):
    assert cause in refusal("--model", "m", *arguments)


def test_flags_outrank_a_plans_cases_and_yield_to_a_contenders_settings(tmp_path):
    (plan := tmp_path / "plan.yaml").write_text(
        "suite: classic\ncases: 9\nseed: 4\ncontenders:\n"
        "  - {model: a, temperature: 0.2}\n  - {model: b, tools: native}\n  - {agent: oracle, price: '1,2'}\n"
    )
    contenders = read_plan(plan, {"tasks": ["live_call"], "cases": 2, "temperature": 1}, lambda spec: None)
    first, second, _ = (contender.spec for contender in contenders)
    assert (first.suite, first.tasks, first.cases, first.seed) == ("", ["live_call"], 2, 4)
    assert (first.temperature, second.temperature) == (0.2, 1)
    assert warnings_for(contenders) == [
        "Warning: there are no tools in live_call, so the model answers there in text.",
        "Warning: oracle is not a model, so it ignores price.",
    ]


def test_only_the_command_line_names_an_http_agent(endpoint):
    with pytest.raises(InvalidRequest, match="Only built-in agents"):
        describe_run(RunSpec(agent=endpoint.url), [TASK], allow_code=False)
