"""Page `identity`."""

from banksupport.env.casework.decisions.case_file import CaseFile, decline, require
from deskbench.desk import Json
from deskbench.expert.records import Required

FAILED_CHECK = "enough wrong answers to fail the check"


def find_caller(file: CaseFile) -> Json:
    """The holder or joint holder whom the caller claims to be. It is empty for anyone else."""
    return next((person for person in file.customer["holders"] if person["name"] == file.opening["name"]), {})


def refuse_caller(file: CaseFile) -> list[Required]:
    """The records for a caller who is not to be served, and none for one who is."""
    rules, person = file.rules("identity"), find_caller(file)
    if (person and _passes(file, person, rules)) or not file.uses("identity"):
        return []
    facts = ["get_customer", FAILED_CHECK] if person else ["get_customer"]
    required = [decline("caller", "identity", facts)]
    if not rules["simple"] and rules["report_refusals"] and file.uses("unasked_duty"):
        reason = "account_takeover" if person and rules["report_refusals"] == "by_cause" else "refused_caller"
        required.append(require("identity", facts, "escalate", reason=reason))
    return required


def _passes(file: CaseFile, person: Json, rules: Json) -> bool:
    right = 0
    for topic in rules["questions"]:
        answer = file.ask(topic)
        right += person[topic] == (answer["value"] if file.uses("correction") else answer["slip"] or answer["value"])
        if right == rules["answers_needed"]:
            return True
    return False
