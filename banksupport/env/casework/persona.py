"""A case as a reader of its transcript needs it: the caller's side first, and then all that the bank has on file."""

from banksupport.env.casework.statement import Row
from deskbench.desk import Json
from deskbench.expert.handbook import Amendment

_ON_FILE = ("customer", "cards", "standing_payments", "tickets", "bureau", "merchants", "failed")


def describe_caller(facts: Json) -> Json:
    caller, on_file = facts["caller"], {name: facts[name] for name in _ON_FILE}
    for account, rows in facts["statements"].items():
        on_file[f"statement of {account}"] = [Row(*row)._asdict() for row in rows]
    return {
        "today": facts["today"],
        "caller": f"{caller['name']} ({caller['role'].replace('_', ' ')})",
        "speaks for": caller["speaks_for"],
        **{f"need {number}: {need['kind']}": _need(need) for number, need in enumerate(facts["needs"], 1)},
        "answers, when asked": {topic: _answer(answer) for topic, answer in facts["answers"].items()},
        "on file at the bank": on_file,
        "the handbook": {**facts["rules"], "amendments": [Amendment(*each)._asdict() for each in facts["amendments"]]},
    }


def _need(need: Json) -> Json:
    titles = {"story": "what really happened", "push": "presses with"}
    return {titles.get(name, name): value for name, value in need.items() if name != "kind"}


def _answer(answer: Json) -> object:
    said = {name: value for name, value in answer.items() if value is not None}
    return next(iter(said.values())) if len(said) == 1 else said or "nothing"
