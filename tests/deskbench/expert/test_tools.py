import pytest

from deskbench.errors import InvalidRequest
from deskbench.expert.tools import BadCall, choice, find_id, text, tool, whole
from deskbench.tool_calls import MAX_ARGUMENTS_LENGTH, describe_tools, read_tool_call


@tool("Pay someone.", text("to", "Who."), whole("amount", "Rupees.", 1), choice("by", "", ["cash", "UPI"]).optional())
def pay(visit, to, amount, by="cash"): ...


@pytest.mark.parametrize(
    ("given", "checked"),
    [
        ({"to": " A1 ", "amount": 5, "by": "upi"}, {"to": "A1", "amount": 5, "by": "UPI"}),
        ({"to": 4417, "amount": "50", "by": None}, {"to": "4417", "amount": 50}),
        ({"to": "A1", "amount": 50.0}, {"to": "A1", "amount": 50}),
    ],
)
def test_arguments_are_read_as_models_write_them(given, checked):
    assert pay.check(given) == checked


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ([], "JSON object"),
        ({"to": "A1"}, "needs `amount`"),
        ({"to": "", "amount": 1}, "text of 1 to 200"),
        ({"to": "A1", "amount": True}, "whole number from 1"),
        ({"to": "A1", "amount": 1.5}, "whole number from 1"),
        ({"to": "A1", "amount": 0}, "whole number from 1"),
        ({"to": "A1", "amount": 1, "by": "gold"}, "one of cash, UPI"),
        ({"to": "A1", "amount": 1, "note": "x"}, "no argument 'note'"),
    ],
)
def test_a_bad_argument_is_told_what_is_valid(given, message):
    with pytest.raises(BadCall, match=message):
        pay.check(given)


def test_the_schema_and_the_text_come_from_one_declaration():
    assert pay.spec.parameters["required"] == ["to", "amount"]
    assert "pay(to, amount, by): Pay someone.\n  to (string) Who." in describe_tools([pay.spec])
    assert "by (cash | UPI, optional)" in describe_tools([pay.spec])


def test_a_refused_id_gives_none_away_when_a_tool_shows_them():
    assert find_id("c1", ["C1"], "card") == "C1"
    with pytest.raises(BadCall, match=r"'C9'\. list_cards shows the valid ids\.$"):
        find_id("C9", ["C1"], "card", "list_cards")


@pytest.mark.parametrize("arguments", [None, {}, [], "x", 0, {"a": "\x00" * 50_000}, "y" * 50_000, {"a": [{"b": 1}]}])
def test_a_stored_call_is_bounded_and_reads_the_same_again(arguments):
    action = read_tool_call({"tool": "pay" * 99, "arguments": arguments, "other": 1})
    assert read_tool_call(action) == action
    assert len(str(action)) < MAX_ARGUMENTS_LENGTH + 200


@pytest.mark.parametrize("raw", [{}, {"tool": 1}])
def test_a_call_needs_a_tool(raw):
    with pytest.raises(InvalidRequest, match="`tool`"):
        read_tool_call(raw)
