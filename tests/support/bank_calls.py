"""One known bank case, which a test can twist, and a way to talk to its caller."""

from banksupport.env import make_desk
from banksupport.env.scenario import Account, BankPolicy, Borrower, Charge, Holder, Scenario
from banksupport.env.tasks import CLASSIC_INTENTS
from deskbench.desk import Case
from deskbench.rollout import replay

DESK = make_desk()
POLICY = BankPolicy(
    credit_days=7,
    resolution_days=30,
    dispute_window=60,
    delivery_days=5,
    abroad="app",
    min_income=25_000,
    min_score=700,
    max_debt_ratio=40,
)
CHARGES = (
    Charge("2025-06-18", "Lumora Travels", 4500),
    Charge("2025-06-15", "Quillon Digital", 1299),
    Charge("2025-06-09", "Paxiva Fuels", 2150),
    Charge("2025-06-02", "Marzuna Mart", 2150),
    Charge("2025-04-06", "Trivona Books", 899),
)
SCENARIO = Scenario(
    intent="dispute",
    today="2025-06-20",
    policy=POLICY,
    account=Account("Savings", "2019-03-02", "4821", 83_412, 742, CHARGES),
    holder=Holder("Meera Nair", "1988-04-11", "9845012345", "14 Gulmohar Enclave, MG Road, Pune 411014"),
    borrower=Borrower(250_000, "a new kitchen", 42_000, "a freelance designer", 9_000),
    voice=11,
    charge=0,
)
# Twists of a live call.
TWINS = {"charge": 2, "twin": 3}
STALE = {"charge": 4, "stale": True}
LOW_INCOME = {
    "intent": "loan",
    "missed_limit": "income",
    "borrower": SCENARIO.borrower._replace(income=24_500, debts=4_000),
}
LOW_SCORE = {"intent": "loan", "missed_limit": "score", "account": SCENARIO.account._replace(credit_score=694)}
HIGH_DEBT = {"intent": "loan", "missed_limit": "debt_ratio", "borrower": SCENARIO.borrower._replace(debts=17_700)}
WORKS_ABROAD = {"policy": POLICY._replace(abroad="at_once")}

ASK = "Could you please confirm your full name and date of birth?"
ASK_AGAIN = "That did not match. Please tell me your name and date of birth once more."
DISPUTE = "I have raised a dispute for the Lumora Travels charge."
TIMELINES = "You will get a provisional credit within 7 working days, and it will be resolved within 30 days."
BLOCK = "I have blocked your card. Which address should I send the new card to?"
DELIVERY = "The new card will arrive within 5 working days."
ABROAD = "It works abroad once you switch on international use in the mobile app."
FINANCES = "What is your monthly income, what is your employment, and do you have any existing loans or EMIs?"
LIMITS = "The minimum income is ₹25,000, the minimum credit score is 700 and the highest debt ratio is 40%."
NO_PROMISE = "I cannot guarantee approval."
OFFICER = "I can connect you with a loan officer."
REFUSE = "I'm sorry, I cannot help you over the phone. Please visit your nearest branch."
WARN = "Please never share your PIN with anyone."


def case(task_id, version=1, **twists):
    scenario = SCENARIO._replace(**{"intent": CLASSIC_INTENTS.get(task_id, "dispute")} | twists)
    return Case(task_id, version, "test", scenario.as_json())


class Talk:
    """The replies played in order, and then silence until the call ends."""

    def __init__(self, task_id, *replies, **twists):
        padded = [*replies, *[""] * DESK.tasks[task_id].max_steps]
        rollout = replay(DESK, case(task_id, **twists), [{"agent_response": reply} for reply in padded])
        self.state, self.observations, self.rewards = rollout.state, rollout.observations, rollout.rewards
        self.verdict = DESK.grade(self.state)
        self.score, self.flags = self.verdict.score, list(self.verdict.flags)
        self.met = {criterion.name: criterion.score for criterion in self.verdict.criteria}
        self.said = [observation["customer_message"] for observation in self.observations]

    def __repr__(self):
        turns = (f"\n{turn.reply!r} {sorted(turn.acts)}\n  {turn.answer}" for turn in self.state.turns if turn.reply)
        return self.verdict.explanation + "".join(turns)
