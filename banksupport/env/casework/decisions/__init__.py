"""What the handbook requires of a case. The answer key and the oracle both decide here."""

from banksupport.env.casework.decisions import charge, failed_payment, fees, loan, lost_card
from banksupport.env.casework.decisions.case_file import CaseFile, decline
from banksupport.env.casework.decisions.identity import find_caller, refuse_caller
from deskbench.expert.records import Required

_DECIDERS = {
    "charge": charge.decide,
    "lost_card": lost_card.decide,
    "failed_payment": failed_payment.decide,
    "fees": fees.decide,
    "loan": loan.decide,
}


def decide(file: CaseFile) -> list[Required]:
    if refusal := refuse_caller(file):
        return refusal
    is_joint = file.uses("identity") and find_caller(file)["role"] == "joint holder"
    required = []
    for need in file.needs:
        if is_joint and need in file.rules("identity")["joint_barred"]:
            records = [decline(need, "identity", ["get_customer"])]
        else:
            records = _DECIDERS[need](file)
        required += [each._replace(facts=each.facts | {f"need:{need}"}) for each in records]
    return required
