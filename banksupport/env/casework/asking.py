"""The tool that puts an approved question to the caller."""

from banksupport.env.casework.decisions.identity import FAILED_CHECK
from banksupport.env.casework.rules import SECURITY_TOPICS
from banksupport.env.casework.speech import say_answer, say_line, say_need
from banksupport.env.casework.world import Bank
from deskbench.expert.tools import choice, tool
from deskbench.expert.visit import Reply, Visit

_NEED_OF_TOPIC = {
    "charge_alert": "charge",
    "merchant": "charge",
    "otp": "charge",
    "card": "lost_card",
    "loss": "lost_card",
    "delivery": "lost_card",
    "payment": "failed_payment",
    "income": "loan",
    "debts": "loan",
}
_TOPIC = choice(
    "topic",
    "The handbook says when to ask each.",
    (*SECURITY_TOPICS, *_NEED_OF_TOPIC, "anything_else"),
)


@tool("Question the caller.", _TOPIC)
def ask(visit: Visit[Bank], topic: str) -> Reply:
    world, shown = visit.world, visit.shown
    speaker = world.setting, world.facts["caller"]
    if topic == "anything_else":
        told = sum(f"need:{need['kind']}" in shown for need in world.needs)
        if (need := world.look("ask", topic, told - 1)) is None:
            return Reply(f"Caller: {say_line(*speaker, 'nothing_else')}")
        return Reply(f"Caller: {say_need(*speaker, need)}", need, (f"need:{need['kind']}",))
    if topic in _NEED_OF_TOPIC and f"need:{_NEED_OF_TOPIC[topic]}" not in shown:
        return Reply(f"Caller: {say_line(*speaker, 'not_about_that')}")
    if topic not in world.facts["answers"]:
        return Reply(f"Caller: {say_line(*speaker, 'nothing_to_add')}")
    answer = world.look("ask", topic)
    if topic == "merchant" and f"lookup_merchant:{answer['name']}" not in shown:
        return Reply(f"Caller: {say_line(*speaker, 'merchant.unnamed')}")
    shows = [f"ask:{topic}"]
    if topic in SECURITY_TOPICS and world.has_failed(shown | set(shows)):
        shows.append(FAILED_CHECK)
    return Reply(f"Caller: {say_answer(*speaker, topic, answer)}", answer, tuple(shows))
