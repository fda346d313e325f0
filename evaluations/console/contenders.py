"""Who plays in `deskbench eval`, and with what: from the flags or a plan, and again on `--resume`."""

import os
from collections.abc import Iterator, Sequence
from typing import Any

from deskbench.agents import FatalAgentError
from deskbench.agents.flags import FOR_MODELS, SAMPLING, ignored_settings, read_setup, without_tools
from deskbench.agents.headers import read_headers
from deskbench.agents.loading import is_url
from deskbench.client.urls import is_http_url, public_url
from deskbench.desk import Json
from deskbench.errors import InvalidRequest, quoted
from deskbench.registry import find_task
from evaluations.cases import tasks_of
from evaluations.console.plan import Contender, read_plan
from evaluations.creation import describe_run
from evaluations.models import Run
from evaluations.reports.table import MAX_MODELS
from evaluations.setup import endpoint_of, restore_secrets, secrets_of
from evaluations.spec import RunSpec


def read_contenders(options: dict[str, Any], cases: Json) -> list[Contender]:
    """`cases` are the fields of `RunSpec` that say what is played. A name that is given twice is run once."""
    setup = read_setup(options)
    shared = cases | {name: options[name] for name in (*SAMPLING, "concurrency", "timeout")}
    shared |= vars(setup) | {"headers": read_headers(options["header"] or [])}
    shared = {name: value for name, value in shared.items() if value not in (None, [], {})}
    flags = [name for name in (*FOR_MODELS, "header", "timeout", "price") if options[name] is not None]
    if options["plan"]:
        for name in ("model", "agent", "label", "price", "header"):
            if options[name] is not None:
                raise InvalidRequest(f"A plan gives each contender its own {name}: leave out --{name}.")
        planned = read_plan(options["plan"], shared, _check)
        return [Contender(spec, list(dict.fromkeys([*flags, *given]))) for spec, given in planned]
    models, agents = list(dict.fromkeys(options["model"] or [])), list(dict.fromkeys(options["agent"] or []))
    if not models and not agents:
        if not os.environ.get("MODEL_NAME", "").strip():
            raise InvalidRequest("Name who plays: --model NAME, --agent NAME (such as oracle), --plan or --resume.")
        models = [os.environ["MODEL_NAME"].strip()]
    if len(models) + len(agents) > MAX_MODELS:
        raise InvalidRequest(f"One command runs up to {MAX_MODELS} models and agents.")
    if options["label"] is not None:
        if len(models) + len(agents) > 1:
            raise InvalidRequest("--label names one model or agent. To label several, use --plan.")
        shared["label"] = options["label"]
    prices = dict(_price(text, [*models, *agents]) for text in options["price"] or [])
    players = [("agent", name) for name in agents] + [("model", name) for name in models]
    return [
        Contender(RunSpec(**{kind: name}, **shared, **(price or {})), [f for f in flags if f != "price" or price])
        for kind, name in players
        for price in [prices.get(name, prices.get(""))]
    ]


def _check(spec: RunSpec) -> None:
    run = describe_run(spec, tasks_of(spec), allow_code=True)
    if spec.model and (spec.endpoint or spec.key_env):
        try:
            endpoint_of(run, run.secrets)
        except FatalAgentError as error:
            raise InvalidRequest(str(error), "key_env") from None


def _price(text: str, names: list[str]) -> tuple[str, dict[str, Any]]:
    name, _, figures = text.rpartition("=")
    if name and name not in names:
        raise InvalidRequest(f"--price names {quoted(name)}, which is not given as --model or --agent.")
    try:
        given, taken = map(float, figures.split(","))
    except ValueError:
        raise InvalidRequest(f"--price takes two numbers, such as 0.15,0.60, not {quoted(figures)}.") from None
    return name, {"input_price": given, "output_price": taken}


def warnings_for(contenders: Sequence[Contender]) -> list[str]:
    return list(dict.fromkeys(line for contender in contenders for line in _warnings(*contender)))


def _warnings(spec: RunSpec, given: list[str]) -> Iterator[str]:
    if spec.agent:
        settings = [name for name in given if name not in ("agent", "label", "concurrency")]
        yield from ignored_settings(spec.agent.strip(), settings)
    else:
        yield from without_tools(spec.tools, [(desk, task.id) for desk, task in map(find_task, tasks_of(spec))])


def give_secrets_again(runs: Sequence[Run], options: dict[str, Any]) -> list[str]:
    """For `--resume`: from `--plan`, by each run's name, or else from `--header`, `--extra-body` and `--agent`.

    Returns warnings.
    """
    withheld = {name for run in runs for name in run.setup.get("withheld", ())}
    for flag, secret in (("header", "headers"), ("extra_body", "extra_body"), ("agent", "agent")):
        if options[flag] is not None and secret not in withheld:
            raise InvalidRequest(f"A resumed run keeps its settings: leave out --{flag.replace('_', '-')}.")
    planned = read_plan(options["plan"], {}, lambda spec: None) if options["plan"] else []
    by_name = {contender.spec.name: contender for contender in planned}
    urls = {public_url(url): url for url in options["agent"] or [] if is_url(url) and is_http_url(url)}
    flags = {"headers": read_headers(options["header"] or []), "extra_body": read_setup(options).extra_body}
    warnings: list[str] = []
    for run in runs:
        given = flags | {"agent": urls.get(run.player, "")}
        if planned:
            if run.agent not in by_name:
                raise InvalidRequest(f"{options['plan']} has no contender called {quoted(run.agent)}.")
            given |= secrets_of(by_name[run.agent].spec)
            warnings += _changes(run, *by_name[run.agent])
        if run.status != Run.Status.COMPLETED:
            restore_secrets(run, given)
    return warnings


def _changes(run: Run, spec: RunSpec, given: list[str]) -> Iterator[str]:
    now = vars(spec) | spec.setup().as_json() | {"endpoint": public_url(spec.endpoint)}
    then = run.sampling | run.setup | {"model": run.player, "concurrency": run.concurrency, "timeout": run.timeout}
    compared = [
        name for name in given if name in ("model", "endpoint", "key_env", "concurrency", "timeout", *FOR_MODELS)
    ]
    if run.kind == Run.Kind.MODEL and (changed := [name for name in compared if now[name] != then.get(name)]):
        yield (
            f"Warning: {run.agent} does not take the plan's new {', '.join(changed)}. A resumed run changes only by "
            "--max-tokens, --concurrency and --timeout."
        )
