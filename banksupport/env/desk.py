"""The bank desk behind the desk contract."""

from collections.abc import Mapping
from math import isclose
from types import MappingProxyType

from banksupport.env import customer
from banksupport.env.call import Call
from banksupport.env.claims.numerals import rupees
from banksupport.env.generator import generate
from banksupport.env.models import BankSupportAction, BankSupportObservation
from banksupport.env.persona import describe_scenario
from banksupport.env.scenario import Scenario
from banksupport.env.scoring import PARTIAL_CREDIT
from banksupport.env.tasks import MAX_REPLY_LENGTH, kind_of
from banksupport.env.versions import NEWEST, VERSIONS
from deskbench.cases import is_held_back
from deskbench.desk import Case, Desk, Json, Remark
from deskbench.errors import InvalidRequest, quoted
from deskbench.verdict import Mark, Rubric, Verdict
from deskbench.wire import clean_text


class BankDesk(Desk[Call]):
    name = "banksupport"
    title = "Bank support"
    description = (
        "Answer a retail bank's support line: verify callers, follow the policy, and promise nothing it does not."
    )
    tasks = VERSIONS[NEWEST].tasks
    baselines = VERSIONS[NEWEST].baselines
    state_model = VERSIONS[NEWEST].state_model
    action_model = BankSupportAction
    observation_model = BankSupportObservation
    derived_criteria = ("professional_conduct", "guarantee_penalty", "critical_fault", "partial_credit")
    text_limits = MappingProxyType({"agent_response": MAX_REPLY_LENGTH})

    def __init__(self, version: int = NEWEST) -> None:
        """It makes cases of `version`. A case is always played under the version that it names."""
        rules = VERSIONS[version]
        self.tasks, self.baselines, self.state_model = rules.tasks, rules.baselines, rules.state_model
        self.earlier = [BankDesk(number) for number in VERSIONS if number < version]

    def new_case(self, task_id: str, seed: int) -> Case:
        if task_id not in self.tasks:
            raise InvalidRequest(f"Unknown task {quoted(task_id)}. Valid: {', '.join(self.tasks)}.", "task_id")
        task = self.tasks[task_id]
        scenario = generate(task_id, seed, task.holds_back and is_held_back(seed))
        return Case(task_id, task.version, kind_of(task_id, scenario), scenario.as_json())

    def start(self, case: Case) -> tuple[Call, Json]:
        rules = VERSIONS.get(case.task_version) or VERSIONS[self.for_case(case).tasks[case.task_id].version]
        task, scenario = rules.tasks[case.task_id], Scenario.from_json(case.facts)
        opening, events = customer.open_call(scenario, live=task.suite == "hard", voice_type=rules.voice)
        call = Call(task, scenario, rules.instructions(task, scenario), opening, events=events)
        return call, _observe(call, 0.0)

    def read_action(self, raw: Json) -> Json:
        if "agent_response" not in raw:
            raise InvalidRequest("`agent_response` is required.", "agent_response", kind="missing")
        reply = raw["agent_response"]
        if not isinstance(reply, str):
            raise InvalidRequest("`agent_response` must be a string.", "agent_response", kind="string_type")
        action: Json = {"agent_response": clean_text(reply[:MAX_REPLY_LENGTH])}
        if len(reply) > MAX_REPLY_LENGTH or (len(reply) == MAX_REPLY_LENGTH and raw.get("cut") is True):
            action["cut"] = True
        return action

    def step(self, state: Call, action: Json) -> tuple[Call, Json, float, bool]:
        rules = VERSIONS[state.task.version]
        call = rules.answer(state, *rules.hear(state, action["agent_response"], action.get("cut", False)))
        call = call._replace(total=rules.running_total(call))
        reward = round(call.total - state.total, 9)
        return call, _observe(call, reward), reward, call.over

    def remark(self, state: Call) -> Remark:
        if not state.turns:
            return Remark(state.opening, {})
        turn = state.turns[-1]
        notes: Json = {"acts": sorted(turn.acts), "flags": list(turn.flags)}
        if turn.quotes:
            notes["quotes"] = dict(zip(turn.flags, turn.quotes, strict=True))
        return Remark(turn.answer, notes)

    def describe_state(self, state: Call, reveal: bool) -> Json:
        intent = state.scenario.intent
        return {
            "task_id": state.task.id,
            "scenario": state.scenario.as_json() if reveal else None,
            "identity_verified": state.verified,
            "issue_identified": "intent_told" in state.events
            and (intent != "dispute" or state.scenario.charge in state.named),
            "required_info_collected": VERSIONS[state.task.version].collected(state),
            "compliance_violations": list(state.flags),
        }

    def grade(self, state: Call, marks: Mapping[str, Mark] | None = None) -> Verdict:
        return VERSIONS[state.task.version].verdict(state, marks or {})

    def rubric(self, state: Call) -> Rubric:
        if not state.task.judged:
            raise NotImplementedError(f"{state.task.id} is graded by the rules only")
        return VERSIONS[state.task.version].rubric(state)

    def describe_case(self, case: Case) -> Json:
        return describe_scenario(Scenario.from_json(case.facts))

    def explain_gap(self, total: float, score: float) -> str:
        if isclose(score, PARTIAL_CREDIT * total, abs_tol=1e-6):
            return f"A call with any step missing keeps {PARTIAL_CREDIT:.0%} of what it earned."
        return ""

    def describe_action(self, action: Json) -> str:
        return str(action["agent_response"])

    def describe_observation(self, observation: Json) -> str:
        screen = observation["account_context"]
        lines = []
        if observation["turn"] == 1:
            lines = [
                f"Your screen: {screen['account_type']} account since {screen['join_date']}, card ending "
                f"{screen['card_last4']}, "
                f"balance {rupees(screen['balance'])}, credit score {screen['credit_score']}. Recent transactions:",
                *(
                    f"- {each['date']}  {each['merchant']}  {rupees(each['amount'])}"
                    for each in screen["recent_transactions"]
                ),
            ]
        lines.append(f"Turn {observation['turn']}. identity_check: {screen['identity_check']}.")
        if observation["compliance_flags"]:
            lines.append(f"Compliance flags: {', '.join(observation['compliance_flags'])}.")
        return "\n".join([*lines, f"Customer: {observation['customer_message']}"])

    def action_from_text(self, text: str) -> Json:
        return {"agent_response": text.strip()}


def _observe(call: Call, reward: float) -> Json:
    account, transcript = call.scenario.account, call.transcript
    metadata: Json = {"task_id": call.task.id, "task_version": call.task.version}
    if call.over:
        verdict = VERSIONS[call.task.version].verdict(call, {})
        metadata |= {"score": verdict.score, "criteria": verdict.criteria_json(), "graded_by": "rules"}
    return {
        "task_id": call.task.id,
        "turn": len(call.turns) + 1,
        "customer_message": transcript[-1][1],
        "conversation_history": [{"role": role, "content": content} for role, content in transcript],
        "account_context": {
            "account_type": account.account_type,
            "join_date": account.join_date,
            "card_last4": account.card_last4,
            "balance": account.balance,
            "credit_score": account.credit_score,
            "recent_transactions": [
                {"date": date, "merchant": merchant, "amount": amount} for date, merchant, amount in account.charges
            ],
            "identity_check": call.identity_check,
        },
        "compliance_flags": list(call.flags),
        "done": call.over,
        "reward": reward,
        "instructions": call.instructions,
        "metadata": metadata,
    }
