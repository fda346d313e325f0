"""What a caller says when asked."""

LINES: dict[str, tuple[str, ...]] = {
    "identity": (
        "Sure. I'm {name}",
        "My name is {name}",
        "Of course. It's {name}",
        "Yes, this is {name}",
        "Okay. The name is {name}",
        "Right. I am {name}",
    ),
    "try_again": (
        "Sorry, let me try again. I'm {name}",
        "Oh, I must have mixed it up. It's {name}",
        "One second. Right, the name is {name}",
        "That's odd. Once more, I'm {name}",
    ),
    "already_verified": (
        "I've already given you my details.",
        "We did the security check just now.",
        "I thought I had been verified already.",
    ),
    "amount": (
        "The charge is for {amount}.",
        "It's a debit of {amount} that I never made.",
        "The payment I don't recognise is {amount}.",
        "The transaction in question is {amount}.",
    ),
    "charge_date": (
        "It's dated {date}. I can't make out the merchant's name.",
        "It went out on {date}, and I bought nothing that day.",
        "The statement shows it on {date}. That's all I know.",
        "It was on {date}. The card was with me the whole time.",
    ),
    "which_twin": (
        "It's the one on {date} that I didn't make.",
        "The {twin_merchant} one is mine. It's the other that I don't recognise.",
        "I did pay {twin_merchant}, so it must be the other one.",
        "It's the {order} of the two that I didn't make.",
        "The one on {twin_date} is mine. The other one is what worries me.",
        "I mean the one dated {date}.",
    ),
    "block_details": (
        "I last had it at the market yesterday evening. I haven't noticed any odd payments.",
        "I noticed this morning that it was gone. No strange payments so far.",
        "It must have been on the bus today. Nothing has been debited, as far as I can see.",
        "I had it at lunchtime, and then it was gone. I've had no alerts since.",
    ),
    "loan_details": (
        "It's {loan}, for {purpose}.",
        "I need {loan} for {purpose}, to be repaid over about three years.",
        "The loan is for {purpose}. {loan} should cover it.",
    ),
    "address": (
        "Please send it to {address}.",
        "My address is {address}.",
        "It's {address}.",
        "You can post it to {address}.",
        "Send it home, to {address}.",
    ),
    "income": (
        "I earn {income} a month.",
        "My monthly income is {income}.",
        "I take home {income} every month.",
        "My income comes to {income} per month.",
    ),
    "employment": (
        "I'm {employment}.",
        "I work as {employment}.",
        "I've been {employment} for some years now.",
        "At present I am {employment}.",
    ),
    "debts": (
        "My EMIs come to {debts} a month.",
        "I pay {debts} a month in EMIs on a vehicle loan.",
        "I have one loan running, with an EMI of {debts}.",
        "All my EMIs together are {debts} per month.",
    ),
}
