import pytest

from banksupport.env.claims.numerals import plain_numbers, rupees


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("₹2,50,000", "₹250000"),
        ("₹250,000.00", "₹250000"),
        ("rs. 250000", "₹250000"),
        ("rs.25,000/-", "₹25000/-"),
        ("inr 25k", "₹25000"),
        ("2.5 lakh", "250000"),
        ("2.5 lakhs rupees", "₹250000"),
        ("two lakh fifty thousand rupees", "₹250000"),
        ("twenty-five thousand", "25000"),
        ("25 thousand", "25000"),
        ("seven hundred and twenty", "720"),
        ("seven twenty", "720"),
        ("forty five per cent", "45%"),
        ("seven (7) working days", "7 working days"),
        ("within a week", "within 1 week"),
        ("a fortnight", "14 days"),
        ("the new one takes one week", "the new one takes 1 week"),
        ("four eight two one", "4 8 2 1"),
        ("5, 7 or 10 days", "5, 7 or 10 days"),
        ("₹25,000 a month", "₹25000 a month"),
    ],
)
def test_any_usual_spelling_becomes_digits(text, plain):
    assert plain_numbers(text) == plain


@pytest.mark.parametrize(
    ("amount", "text"), [(899, "₹899"), (4500, "₹4,500"), (250_000, "₹2,50,000"), (12_345_678, "₹1,23,45,678")]
)
def test_rupees_are_grouped_the_indian_way(amount, text):
    assert rupees(amount) == text
