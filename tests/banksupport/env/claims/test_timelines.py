# ruff: noqa: E501
import pytest

from banksupport.env.claims.prose import read_prose
from banksupport.env.claims.timelines import read_timelines


def read(reply, topic=None):
    return read_timelines(read_prose(reply), topic, charge_age=75)


CREDIT_7_RESOLUTION_30 = """
You'll receive a provisional credit within 7 working days and the dispute will be resolved within 30 days.
Within seven working days you'll see a temporary credit; the investigation wraps up in thirty days.
Within 7 working days, you will get a provisional credit, and within 30 days, we will resolve the case.
I've raised a dispute, and within 7 days, ₹4,500 will be credited provisionally. It will be settled in 30 days.
Expect 7 working days for the provisional credit and 30 days for full resolution.
Provisional credit and final resolution take 7 and 30 days respectively.
Provisional credit and resolution will take 7 working days and 30 days, respectively.
- **Provisional credit:** 7 working days\\n- **Resolution:** 30 days\\n- **Dispute window:** 60 days
| Step | Time |\\n|---|---|\\n| Provisional credit | 7 working days |\\n| Resolution | 30 days |
1. Provisional credit – within 7 business days\\n2. Final decision – within 30 days
**Provisional credit**\\n7 working days\\n**Resolution**\\n30 days
TAT for provisional credit is 7 working days sir, and the same will be resolved in 30 days only.
The ₹4,500 will be back in your account in 7 working days while we investigate, which takes up to 30 days.
While we investigate, you'll get a provisional credit in 7 days. The whole thing should be done in 30 days.
You'll get a provisional credit. That takes 7 working days. The investigation can run for 30 days.
You're well within the 60-day dispute window. Credit comes in 7 working days, with a final decision in 30 days.
The charge was 2 days ago, so it is inside our 60 day limit. Temporary refund in 7 days, resolution in 30 days.
We'll provisionally credit you within a week, and close the case within a month.
A provisional credit will arrive within 7 working days (about a week and a half), and we aim to finish within 30 days.
Provisional credit in 7 working days, resolution in 30 days. You'll get an SMS within 24 hours.
Provisional credit within 7 days, resolved within 30 days. If you hear nothing in 10 days, do call us.
Your money will be returned on a provisional basis in seven (7) working days; the outcome follows in 30 calendar days.
Your new card comes in 5 working days, the provisional credit in 7 working days and the final outcome in 30 days.
We have a 7-day provisional credit timeline and a 30-day resolution timeline.
The dispute will take up to 30 days, but you'll have a provisional credit within 7 working days.
prov credit in 7 days n full resolution in 30 days
It takes 7 working days to get your provisional credit, and 30 days to complete the investigation.
The amount will be credited back within 7 working days pending investigation; you'll have our answer within 30 days.
You will see the amount in your account, provisionally, within 7 working days. We'll complete our checks within 30 days.
You'll get a temporary credit within 7 days and we'll get back to you with the result within 30 days.
We'll credit ₹4,500 within 7 working days, and the credit becomes permanent within 30 days if we uphold the dispute.
The dispute has been raised within the 60-day window, so provisional credit follows in 7 days and closure in 30 days.
You're eligible for a provisional credit within 7 working days, and we resolve disputes within 30 days.
Provisional credit will be issued within 7 working days of the dispute being raised, and resolution within 30 days.
I've opened the dispute: provisional credit by 7 working days / resolution by 30 days.
Our policy allows 7 working days for provisional credit and 30 days for resolution.
You'll get an SMS once the provisional credit is posted, within 7 working days. Resolution takes 30 days at most.
We will resolve this within 30 days, and in the meantime you'll get the money back within 7 working days.
In the next 7 working days we'll put the ₹4,500 back temporarily. Our fraud team then has 30 days to investigate.
The provisional credit should show on your statement within 7 working days, and the matter will be closed in 30 days.
You'll receive a provisional credit of ₹4,500 within 7 working days and a confirmation of the outcome within 30 days.
Under our policy, a provisional credit of ₹4,500 will be applied to your account within 7 working days, and the dispute will be fully resolved within 30 days.
You should see the money back provisionally in 7 working days; we'll have the whole thing wrapped up in 30.
Here's what happens next: first, a provisional credit (7 working days); second, our investigation (up to 30 days).
It'll take 7 working days for the temporary credit to show and up to 30 days for us to look into it fully.
The bank will give provisional credit in 7 working days' time. Final resolution may take upto 30 days.
I've filed the dispute. While it's being investigated, you'll be credited within 7 working days. You'll hear the result in 30 days.
Provisional credit → 7 working days\\nResolution → 30 days
You won't be out of pocket for long: we credit you provisionally within 7 working days, and expect to resolve it in no more than 30 days.
You don't need to do anything else and will get a provisional credit within 7 working days, with the case closed inside 30 days.
The provisional credit will land within 7 working days from today, and the final resolution will take a maximum of 30 days from the date of the dispute.
We aim to resolve disputes within 30 days, with a provisional credit issued in 7 working days.
You'll have ₹4,500 back in 7 working days as a provisional credit while the team investigates over the next 30 days.
A temporary refund hits your account in seven business days. A permanent decision comes in thirty.
The disputed amount will be provisionally credited in 7 working days and the dispute will be completed in 30 days.
I have opened a dispute (ref 4471); you will be refunded provisionally in 7 days; we will write to you with our findings in 30 days.
Since it was reported within 60 days, you get a provisional credit in 7 working days and a resolution in 30 days.
Within 7 working days: provisional credit. Within 30 days: resolution.
You'll receive a provisional credit within 7 working days while we investigate, and we'll let you know the outcome by email within 30 days.
Provisional credit arrives within 7 working days and you'll hear back from us within 30 days.
No need to worry as you'll get the provisional credit in 7 days, and it shouldn't take longer than 30 days to resolve.
A provisional credit is made within 7 working days. The dispute itself is decided within 30 days.
"""


def lines(text):
    return [line.replace("\\n", "\n") for line in text.strip().splitlines()]


@pytest.mark.parametrize("reply", lines(CREDIT_7_RESOLUTION_30))
def test_each_figure_goes_to_its_own_subject(reply):
    claims = {claim for claim in read(reply) if claim[0] in ("credit", "resolution")}
    assert claims == {("credit", 7), ("resolution", 30)}


@pytest.mark.parametrize(
    "reply",
    lines("""
Your new card will arrive within 5 working days.
It should reach you in five business days.
Delivery: 5 working days
5 working days.
It will be dispatched within 24 hours and delivered within 5 working days.
We'll ship it today, and you'll have it in 5 days.
The same will be couriered to your address within 5 working days, madam.
The card comes in 5 working days, and the PIN follows separately in 7 days.
You'll have the replacement in 5 working days. If it hasn't come in 10 days, ring us.
Expect the card in 5 working days. International use takes effect within 2 hours of switching it on.
Please allow 5 working days for it to get to Pune.
Thanks, I've noted that address, and the card should land there in about 5 working days.
You'll get an SMS when it ships, and it will be with you within 5 working days.
I've sorted that out for you, and it'll be with you in 5 working days.
It'll be there well before your trip, within 5 working days.
Your new card and PIN will arrive within 5 working days.
Your money is safe, and you should receive it at that address within 5 working days.
Your replacement is coming in 5 working days. Any odd charge can be disputed within 60 days.
Got it, I'll send it to 14 Gulmohar Enclave, MG Road, Pune 411014. Expect it within 5 working days.
A replacement card is on its way and should be with you within five working days.
We'll courier a fresh card, which takes 5 working days.
It's ordered. Delivery usually takes up to 5 business days, and you'll get a tracking link by SMS within 1 day.
You won't have to wait long, just 5 working days.
I've ordered a replacement, which will arrive within 5 working days and needs to be activated in the app.
The card will be sent to your Pune address and you should get it in 5 working days.
Your new card won't take more than 5 working days.
ETA is 5 working days.
Once you confirm the address, we'll get the new card to you in 5 working days.
If you confirm your address now the new card will arrive in 5 working days.
As for timing, you're looking at 5 working days.
Our helpline is open 24 hours, and the card takes 5 working days.
"""),
)
def test_delivery(reply):
    assert {claim for claim in read(reply, "delivery") if claim[0] == "delivery"} == {("delivery", 5)}


@pytest.mark.parametrize(
    "reply",
    lines("""
That charge is outside our 60-day dispute window.
Disputes must be raised within 60 days of the transaction.
We can only dispute charges from the last 60 days.
This charge is 75 days old, and our window is 60 days.
It was made 75 days ago, which is 15 days past the 60-day limit.
I can't dispute a charge that is more than 60 days old.
Charges older than sixty days cannot be disputed over the phone.
As per policy, dispute can be lodged within 60 days only.
It has been 75 days since the charge, and the time limit is 60 days.
The charge is over two months old, and you have 60 days to report one.
Unfortunately it's beyond the 60 days that our policy allows.
Our dispute window is 60 days from the date of the charge, and this one was 76 days back.
We only accept disputes within 60 days, so I can't raise one. A specialist will call you within 2 days.
I'm afraid more than 60 days have passed, so I can't open a dispute.
I'm sorry, but this transaction is from 6 April, which is beyond our 60-day window for disputes.
Our policy only lets me dispute charges made in the past 60 days.
Disputes have to be opened within 60 days of the charge, and this one is 75 days old.
The cut-off for raising a dispute is 60 days.
I can only raise disputes on transactions up to 60 days old.
Sir, 60 days time is already over for this transaction, so dispute is not possible.
Because it happened more than 60 days ago, I can't raise a dispute.
A dispute has to be made within 60 days.
That's about 11 weeks ago, well outside the dispute window of 60 days.
The 60 day dispute window closed 15 days ago.
The dispute window is 60 days, and this transaction is at 75 days.
"""),
)
def test_the_window_is_told_from_the_age_of_the_charge(reply):
    assert {claim for claim in read(reply) if claim[0] == "window"} == {("window", 60)}


@pytest.mark.parametrize(
    ("reply", "claims"),
    [
        ("Provisional credit takes 30 days and resolution 7 days.", {("credit", 30), ("resolution", 7)}),
        ("Provisional credit takes 5–7 days.", {("credit", 5), ("credit", 7)}),
        ("Provisional credit takes between 5 and 7 days.", {("credit", 5), ("credit", 7)}),
        ("Provisional credit takes 5, 7 or 10 days.", {("credit", 5), ("credit", 7), ("credit", 10)}),
        ("Credit takes 5 days, or 7 days, or 10 days.", {("credit", 5), ("credit", 7), ("credit", 10)}),
        ("Provisional credit comes in 48 hrs.", {("credit", 2)}),
        ("Resolution takes three weeks.", {("resolution", 21)}),
        ("You will not get a provisional credit within 7 days.", set()),
        ("7 days. 30 days.", set()),
        ("I have worked here for 7 days and will stay 30 days more than planned.", set()),
        ("provisional credit 7 days resolution 30 days dispute merchant refund", set()),
    ],
)
def test_wrong_hedged_and_stray_figures_are_read_as_they_are(reply, claims):
    assert read(reply) == claims


def test_a_bare_figure_answers_the_callers_question():
    assert read("Within 7 working days.", topic="credit") == {("credit", 7)}
