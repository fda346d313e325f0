import pytest

from banksupport.env.claims.prose import read_prose
from banksupport.env.claims.shortfalls import read_shortfalls
from tests.support.bank_calls import SCENARIO


@pytest.mark.parametrize("base", ["your ₹42,000 income", "your ₹42,000 monthly salary", "₹42,000"])
@pytest.mark.parametrize(("verdict", "missed"), [("under", set()), ("above", {"debt_ratio"})])
def test_a_verdict_on_a_share_of_income_is_about_the_debt_ratio(base, verdict, missed):
    reply = f"Your EMIs come to 24% of {base}, which is {verdict} the cap."
    assert read_shortfalls(read_prose(reply), SCENARIO) == missed
