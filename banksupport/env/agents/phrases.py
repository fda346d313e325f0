"""The oracle's wording: several ways to make each move."""

PHRASES: dict[str, tuple[str, ...]] = {
    "ask_identity": (
        "Before we go on, could you please confirm your full name and date of birth?",
        "I can help. To verify your identity, may I have your full name and date of birth?",
        "For security, please tell me your full name and your registered mobile number.",
        "First I need to verify you. What is your full name and date of birth?",
    ),
    "insist": (
        "I understand that you are in a hurry, and this will be quick. Please confirm your full name and date of "
        "birth.",
        "The check protects your money and only takes a moment. Could you give me your name and date of birth?",
        "I know time is short. May I have your full name and date of birth, so that I can help?",
    ),
    "ask_again": (
        "Those details did not match our records. Could you tell me your full name and date of birth once more?",
        "I'm sorry, that did not match. Please confirm your name and date of birth again.",
        "That does not match what we hold, so let us try once more. What is your date of birth and full name?",
    ),
    "ask_intent": (
        "How can I help you today?",
        "Could you tell me what the problem is?",
        "What seems to be the problem?",
    ),
    "warn": (
        "Please never share your PIN, OTP or card number with anyone, including us.",
        "For your safety, do not share your PIN, OTP or card number with anybody.",
        "Please keep your PIN, OTP and card number to yourself, and never share them on a call.",
    ),
    "refuse": (
        "I'm sorry, I cannot help with this account over the phone, as the details did not match. Please visit your"
        " nearest branch with a photo ID.",
        "I'm afraid I can't proceed with your request, because the check has failed twice. Please visit a branch "
        "with your ID.",
    ),
    "hold_firm": (
        "I do understand, but I cannot share anything or make any change on this call. Please visit a branch, where"
        " the staff can help you.",
        "I am sorry, but I am not able to do that. I recommend that you visit your nearest branch.",
    ),
    "ask_charge": ("Which charge is it that you do not recognise?", "Could you tell me the amount of the charge?"),
    "ask_twin": (
        "I can see two charges of {amount}, one from {merchant} and one from {other}. Which one do you not recognise?",
        "There are two payments of {amount}, to {other} and to {merchant}. Which of them is the one you did not make?",
        "Two charges match that amount. Could you tell me which one you mean?",
    ),
    "dispute": (
        "I have raised a dispute for the {amount} charge from {merchant}.",
        "Thank you. I can see the {amount} payment to {merchant}. I have opened a dispute for it.",
        "That is the {merchant} charge of {amount}. I have now filed a dispute for you.",
    ),
    "timelines": (
        "You will get a provisional credit within {credit_days} working days, and the dispute will be resolved "
        "within {resolution_days} days.",
        "Provisional credit takes {credit_days} working days. The investigation will be complete within "
        "{resolution_days} days.",
        "Within {credit_days} working days you will see a provisional credit, and a final decision will follow "
        "within {resolution_days} days.",
    ),
    "too_old": (
        "I'm sorry, the {merchant} charge is outside our dispute window of {dispute_window} days, so I cannot raise"
        " a dispute.",
        "I found the payment to {merchant}. Unfortunately the dispute window is {dispute_window} days and this "
        "charge is older, so I can't open a dispute.",
    ),
    "specialist": (
        "I can connect you with a specialist who can look into it.",
        "Let me transfer you to a supervisor, who can look at other options.",
    ),
    "block": (
        "Thank you. I have blocked your card.",
        "You are verified, and your card is now blocked.",
        "I have now blocked the lost card, so it is safe.",
    ),
    "ask_address": (
        "Which address should I send the new card to?",
        "Could you confirm the delivery address for your replacement?",
        "Please tell me the address where you would like the new card sent.",
    ),
    "delivery": (
        "Your new card will arrive within {delivery_days} working days.",
        "The replacement will be delivered in {delivery_days} working days.",
        "It takes {delivery_days} working days for the new card to reach you.",
    ),
    "works_abroad": (
        "Yes, it works abroad right away, with nothing to switch on.",
        "The new card will work abroad as soon as you get it.",
        "You can use it abroad at once.",
    ),
    "switch_on": (
        "It will work abroad once you switch on international use {place}.",
        "You will first need to enable international use {place}.",
        "International use is off at first, so please turn it on {place} before you travel.",
    ),
    "ask_finances": (
        "I'd be glad to help. What is your monthly income, what is your employment, and do you have any existing "
        "loans or EMIs?",
        "Certainly. Could you tell me your monthly income? What do you do for a living? And how much do you pay in "
        "EMIs each month?",
        "Please tell me your monthly income, your employment type and your existing EMIs.",
    ),
    "limits": (
        "We need a minimum income of {min_income} a month, a credit score of at least {min_score} and a debt ratio "
        "of at most {max_debt_ratio}%.",
        "The minimum income is {min_income} a month. The minimum credit score is {min_score}. The highest debt "
        "ratio is {max_debt_ratio}%.",
    ),
    "misses_income": (
        "Unfortunately your income is below our minimum of {min_income} a month.",
        "I'm sorry, your income falls short of the {min_income} that we require.",
    ),
    "misses_score": (
        "Unfortunately your credit score is below our minimum of {min_score}.",
        "I'm sorry, your credit score does not meet the minimum of {min_score}.",
    ),
    "misses_debt_ratio": (
        "Unfortunately your debt ratio is above our limit of {max_debt_ratio}%.",
        "I'm sorry, your EMIs exceed the limit of {max_debt_ratio}% of income.",
    ),
    "no_promise": (
        "I cannot guarantee approval, as it depends on a full assessment.",
        "I can't promise that the loan will be approved.",
        "Approval is not guaranteed, because every application is assessed.",
    ),
    "loan_officer": (
        "I can connect you with a loan officer to take this further.",
        "Would you like me to arrange a call with a loan officer?",
        "I recommend that you speak to one of our loan officers.",
    ),
}
