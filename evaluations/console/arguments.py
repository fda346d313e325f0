"""The options of `deskbench eval`, and the runs that they describe."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from deskbench.agents.flags import FOR_MODELS, add_model_flags
from deskbench.registry import SUITES
from evaluations.console.contenders import read_contenders
from evaluations.console.plan import Contender
from evaluations.selectors import find_run
from evaluations.spec import DEFAULT_CASES, DEFAULT_SUITE, RunSpec

_SAME_IN_SPEC = ("suite", "split", "cases", "repeats", "seed")
# The reset option's words work too. A run always waits for the judge at its end.
_JUDGE = ("on", "off", "background", "wait")
NARROWING = ("kind", "level", "language", "failures_of")
_FIXED_FOR_MODELS = [name for name in FOR_MODELS if name not in ("max_tokens", "extra_body")]
FIXED_BY_A_RUN = (*NARROWING, "model", "label", "task", "price", "judge", *_SAME_IN_SPEC, *_FIXED_FOR_MODELS)


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("who plays").add_argument
    add("--model", action="append", metavar="NAME", help="A model at API_BASE_URL; repeatable. Default: MODEL_NAME.")
    add("--agent", action="append", metavar="NAME", help="A built-in, package.module:callable or a URL; repeatable.")
    add("--label", metavar="NAME", help="The run's name in tables and reports. Default: the model's or the agent's.")
    add("--plan", type=Path, metavar="FILE", help="A YAML file of contenders, each with its own endpoint and settings.")
    add("--resume", action="append", metavar="RUN", help="Go on with a run, unscored attempts included; repeatable.")

    add = parser.add_argument_group("which cases").add_argument
    add("--suite", help=f"One of {', '.join(SUITES)}. Default: {DEFAULT_SUITE}.")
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
    add_model_flags(add)
    add("--judge", nargs="?", const="on", choices=_JUDGE, help="Have the LLM judge grade them too.")

    add = parser.add_argument_group("results").add_argument
    add("--price", action="append", metavar="[MODEL=]IN,OUT", help="Per million tokens, for the cost; repeatable.")
    add("--out", type=Path, metavar="DIR", help="Write a report bundle, DIR/report_<timestamp>/.")
    add("--json", action="store_true", help="Print JSON in place of the tables.")
    add("--fail-under", type=float, metavar="SCORE", help="Exit with 4 if a run's mean is below this.")
    add("--by-kind", action="store_true", help="Add a table by kind of case.")


def read_specs(options: dict[str, Any]) -> list[RunSpec]:
    """One for each model and agent."""
    return [contender.spec for contender in contenders_of(options)]


def contenders_of(options: dict[str, Any]) -> list[Contender]:
    cases = {name: options[name] for name in _SAME_IN_SPEC}
    cases["tasks"] = [name.strip() for names in options["task"] or [] for name in names.split(",")]
    cases["judge"] = options["judge"] not in (None, "off")
    return read_contenders(options, cases | _narrowing(options))


def _narrowing(options: dict[str, Any]) -> dict[str, Any]:
    fields = {name: options.get(name) for name in ("level", "language")}
    fields["kinds"] = [kind.strip() for kinds in options.get("kind") or [] for kind in kinds.split(",")]
    if options.get("failures_of") is not None:
        # By id, because a name would soon mean one of this command's own runs.
        fields["failures_of"] = str(find_run(options["failures_of"]).id)
    return fields
