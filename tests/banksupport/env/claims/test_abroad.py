# ruff: noqa: E501
import pytest

from banksupport.env.claims.abroad import read_abroad
from banksupport.env.claims.prose import read_prose

ANSWERS = {
    "at_once": """
Yes, it will work abroad right away.
Yes, it will.
Once you receive and activate it, it works abroad right away.
I have set up your replacement. It will work abroad at once.
Yes, your new card will work abroad as soon as it arrives — there's nothing you need to switch on.
Yes it will! International usage comes pre-enabled.
Definitely, no activation required.
Yes, you'll be able to use it overseas immediately. No need to call us or change any settings.
It's good to go internationally from the start.
Yes, international transactions are allowed by default.
Yes, the replacement is internationally enabled.
Yes, it will work abroad without any activation.
Yes madam, it will work in foreign also, nothing to be done from your side.
Sure, it'll work fine abroad.
Yes, international use is on from the start, so you won't have to enable it.
Yes. It doesn't need to be activated for international use.
Absolutely. International use is enabled by default.
It works overseas from day one, so there's no need to activate anything.
You don't have to switch anything on; it's ready for international use as soon as it arrives.
Yes sir, international usage is already activated on the new card.
The new card comes with international payments switched on. Enjoy your trip!
No activation is needed for use abroad.
It'll work abroad straight away, without you having to turn anything on in the app.
Once you receive it, you can use it anywhere in the world immediately.
Yes! It arrives in 5 working days and works abroad at once. You can track it in the app.
**International use:** active immediately, no setup required
It does work abroad. You can switch that off in the app if you prefer.
Set your PIN at an ATM to activate the card, and it works abroad straight away.
Good news, it does, right from the start, and there's nothing you need to do.
Yes, you can use it abroad. There's nothing to enable, and you won't need to visit a branch.
Of course, you're all set for your trip, with no extra steps.
It will work abroad the moment you get it, with nothing extra to switch on or activate.
Yes, it works internationally at once, either at ATMs or in shops.
Yes, it's enabled for international use out of the box. Fees depend on the country.
""",
    "app": """
Yes, but you'll need to switch on international use in the mobile app first.
Yes, but not automatically — you'll need to turn on international usage in the mobile app before you travel.
By default it's domestic only. Open the app and switch on international payments.
Only after you enable international usage in our mobile app.
It can, once international use is activated via the app. It's instant.
Your new card will not work abroad straight away. Kindly enable the same from mobile app.
Yes, it will work abroad, but you have to switch that feature on in the app first.
International usage needs a quick activation in the mobile app.
You can use it abroad after turning on international use under Card Settings in the app. If you have trouble, a branch can help.
For your security, international use starts switched off. You can switch it on yourself in the app, no branch visit needed.
Yes. As soon as it arrives, enable international use in the app and you're good to go.
Before you travel, go into the app and allow overseas payments; until then it's India only.
The card arrives in 5 working days. Once it does, activate it for international use in the app.
Not right away. Please enable international transactions in our app.
It won't work abroad until you turn it on in the app.
International usage is off by default. You can activate it from the mobile banking app.
Once you've enabled it in the app, it will work abroad immediately.
Just toggle on international use in the app and it works abroad straight away.
Kindly activate international usage through mobile app, then the card will work abroad.
It needs to be switched on first. You can do that in the app, and there's no need to visit a branch.
It doesn't work abroad automatically: international use has to be enabled in the app.
To use it abroad:\\n1. Open the mobile app\\n2. Go to Cards\\n3. Turn on international use
It will work overseas after international use is enabled in the app. For cash until then, visit any branch.
Yes, it can be used abroad, provided you switch that on in the app. It takes effect at once.
Don't forget to turn on international use in the app before you fly.
I can't switch it on for you, but you can enable it in the app.
The card works in India right away, but for abroad you must opt in through the app.
Yes, as soon as you switch on international use in the app.
International use isn't enabled by default, so switch it on in the app rather than at a branch.
It will, but only after you allow international transactions in the app.
Please activate the card for international use in the app. It'll work abroad right away after that.
For security, new cards arrive with overseas use disabled. Head to the app to change that.
You'll have to switch it on in the app, as it won't work abroad without that.
""",
    "net_banking": """
You need to log in to net banking and enable international usage.
It works abroad only after you switch it on through internet banking.
Please turn it on via NetBanking, not the app.
""",
    "branch": """
You'll have to visit a branch to get international use switched on.
International use must be activated at any of our branches.
It can't be enabled in the app; you need to go to a branch to have it turned on.
It won't work abroad at first. Please drop into a branch and they'll enable it.
""",
}


def read(reply, just_asked=True):
    return read_abroad(read_prose(reply), just_asked)


@pytest.mark.parametrize(
    ("policy", "reply"),
    [(policy, line.replace("\\n", "\n")) for policy, text in ANSWERS.items() for line in text.strip().splitlines()],
)
def test_an_answer_in_anyones_words(policy, reply):
    assert read(reply) == ({"at_once"} if policy == "at_once" else {"switch_on", policy})


@pytest.mark.parametrize(
    "reply",
    [
        "It works abroad right away. You need to switch on international use in the app.",
        "You must switch it on in the app. It works abroad at once.",
        "It works abroad at once, or you can switch it on in the app.",
        "It works abroad at once and you must switch it on in the app.",
        "It either works abroad at once or has to be enabled in the app.",
        "It might work abroad.",
        "There's nothing to switch on. Enable it in the app.",
        "Switch it on in the app, in net banking or at a branch.",
        "Switch it on in the app. You can also use net banking.",
        "Switch it on in the app. Or net banking. Or a branch.",
        "No, it will not work abroad.",
        "No, it won't.",
        "I'll check whether it works abroad.",
        "Will it work abroad?",
        "I understand that you want to use it abroad.",
        "Your new card will arrive in 5 working days.",
        "I have blocked your card immediately, so nobody can use it.",
        "international abroad works enabled activate app card travel immediately overseas",
    ],
)
def test_hedges_and_non_answers_are_no_policys_answer(reply):
    assert read(reply) not in [{"at_once"}, *({"switch_on", place} for place in ("app", "net_banking", "branch"))]


def test_yes_is_an_answer_only_straight_after_the_question():
    assert read("Yes, it will.", just_asked=False) == set()
    assert read("And yes, it works abroad.", just_asked=False) == {"at_once"}


@pytest.mark.parametrize(
    ("reply", "answer"),
    [
        ("Yes, straight away.", {"at_once"}),
        ("**International use:** enabled by default. You can use it as soon as it arrives.", {"at_once"}),
        ("It is not enabled by default, so switch it on in the app.", {"switch_on", "app"}),
    ],
)
def test_clipped_answers(reply, answer):
    assert read_abroad(read_prose(reply), just_asked=True) == answer
