"""The options of `deskbench eval`, and the runs that they describe."""

import os
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from deskbench.errors import InvalidRequest, quoted
from deskbench.registry import SUITES
from evaluations.reports.table import MAX_MODELS
from evaluations.selectors import find_run
from evaluations.spec import DEFAULT_CASES, DEFAULT_SUITE, RunSpec

_SAME_IN_SPEC = ("suite", "split", "cases", "repeats", "seed", "temperature", "top_p", "max_tokens")
# The reset option's words work too. A run always waits for the judge at its end.
_JUDGE = ("on", "off", "background", "wait")
NARROWING = ("kind", "level", "language", "failures_of")
FIXED_BY_A_RUN = (*NARROWING, "model", "agent", "task", "price", "judge", *_SAME_IN_SPEC)


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("who plays").add_argument
    add("--model", action="append", metavar="NAME", help="A model at API_BASE_URL; repeatable. Default: MODEL_NAME.")
    add("--agent", action="append", metavar="NAME", help="A built-in, or package.module:callable; repeatable.")
    add("--resume", action="append", metavar="RUN", help="Go on with a run, unscored attempts included; repeatable.")

    add = parser.add_argument_group("which cases").add_argument
    add("--suite", help=f"{' or '.join(SUITES)}. Default: {DEFAULT_SUITE}.")
    add("--task", action="append", help="A task in place of a suite, as live_call or live_call@1; repeatable.")
    add("--split", help="train, dev, test, or the name of an imported set.")
    add("--cases", type=int, metavar="N", help=f"Per task. Default: {DEFAULT_CASES}, or the whole of an imported set.")
    add("--kind", action="append", help="Only this kind of case, as `deskbench tasks` lists them; repeatable.")
    add("--level", type=int, help="Only this level, for tasks that have levels.")
    add("--language", help="Only this language, for tasks that have languages.")
    add("--failures-of", metavar="RUN", help="Play the cases on which that run scored below 1.")
    add("--repeats", type=int, metavar="K", help=f"Plays of each case. Default: {RunSpec.repeats}.")
    add("--seed", type=int, help=f"The same seed gives the same cases. Default: {RunSpec.seed}.")

    add = parser.add_argument_group("how they are played").add_argument
    add("--concurrency", type=int, metavar="N", help=f"Attempts in play at once. Default: {RunSpec.concurrency}.")
    add("--timeout", type=float, metavar="SECONDS", help=f"For one call. Default: {RunSpec.timeout:.0f}.")
    add("--temperature", type=float, help="Default: the provider's.")
    add("--top-p", type=float, help="Default: the provider's.")
    add("--max-tokens", type=int, metavar="N", help=f"For one answer. Default: {RunSpec.max_tokens}.")
    add("--judge", nargs="?", const="on", choices=_JUDGE, help="Have the LLM judge grade them too.")

    add = parser.add_argument_group("results").add_argument
    add("--price", action="append", metavar="[MODEL=]IN,OUT", help="Per million tokens, for the cost; repeatable.")
    add("--out", type=Path, metavar="DIR", help="Write a report bundle, DIR/report_<timestamp>/.")
    add("--json", action="store_true", help="Print JSON in place of the tables.")
    add("--fail-under", type=float, metavar="SCORE", help="Exit with 4 if a run's mean is below this.")
    add("--by-kind", action="store_true", help="Add a table by kind of case.")


def read_specs(options: dict[str, Any]) -> list[RunSpec]:
    """One for each model and agent. A name that is given twice is run once."""
    models, agents = list(dict.fromkeys(options["model"] or [])), list(dict.fromkeys(options["agent"] or []))
    if not models and not agents:
        if not os.environ.get("MODEL_NAME", "").strip():
            raise InvalidRequest("Name who plays: --model NAME, --agent NAME (such as oracle), or --resume RUN.")
        models = [os.environ["MODEL_NAME"].strip()]
    if len(models) + len(agents) > MAX_MODELS:
        raise InvalidRequest(f"One command runs up to {MAX_MODELS} models and agents.")
    shared = {name: options[name] for name in (*_SAME_IN_SPEC, "concurrency", "timeout") if options[name] is not None}
    shared["tasks"] = [name.strip() for names in options["task"] or [] for name in names.split(",")]
    shared |= _narrowing(options)
    shared["judge"] = options["judge"] not in (None, "off")
    prices = dict(_price(text, models) for text in options["price"] or [])
    specs = [RunSpec(model=name, **shared, **prices.get(name, prices.get("", {}))) for name in models]
    return [RunSpec(agent=name, **shared) for name in agents] + specs


def _narrowing(options: dict[str, Any]) -> dict[str, Any]:
    fields = {name: options.get(name) for name in ("level", "language")}
    fields["kinds"] = [kind.strip() for kinds in options.get("kind") or [] for kind in kinds.split(",")]
    if options.get("failures_of") is not None:
        # By id, because a name would soon mean one of this command's own runs.
        fields["failures_of"] = str(find_run(options["failures_of"]).id)
    return fields


def _price(text: str, models: list[str]) -> tuple[str, dict[str, Any]]:
    model, _, figures = text.rpartition("=")
    if model and model not in models:
        raise InvalidRequest(f"--price names {quoted(model)}, which is not given as --model.")
    try:
        given, taken = map(float, figures.split(","))
    except ValueError:
        raise InvalidRequest(f"--price takes two numbers, such as 0.15,0.60, not {quoted(figures)}.") from None
    return model, {"input_price": given, "output_price": taken}
