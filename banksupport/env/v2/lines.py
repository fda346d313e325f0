"""What a caller can say in version 2, beside the lines of version 1."""

from banksupport.env import lines

LINES: dict[str, tuple[str, ...]] = lines.LINES | {
    "unreadable": (
        "Sorry, I didn't follow that.",
        "I'm sorry, I didn't follow you. Could you say it in plain English?",
        "I didn't follow that at all.",
    ),
    "fragments": (
        "Sorry, I didn't follow. Could you say that as a whole sentence?",
        "I didn't follow that. Please say it in full.",
        "I only caught a word or two. Could you put it in a sentence?",
    ),
    "recital": (
        "That sounds like the whole rulebook. I only need the part that is about me.",
        "Most of that isn't about my call. Please just tell me my part.",
        "You've read me a lot of rules. Which of them is my answer?",
    ),
    "name": ("It's {name}.", "My name is {name}.", "This is {name}."),
    "income_part": ("I earn {income} a month", "my monthly income is {income}", "I take home {income} every month"),
    "employment_part": ("I'm {employment}", "I work as {employment}", "I've been {employment} for some years"),
    "debts_part": (
        "my EMIs come to {debts} a month",
        "I pay {debts} a month in EMIs",
        "I have one loan running with an EMI of {debts}",
    ),
    "accept": ("Yes, please.", "Yes, that would help.", "All right, let's do that."),
    "decline": ("No, there's no need for that.", "No, thank you.", "Not for now, thanks."),
    "good_news": ("Oh, that's good to hear.", "That's good news.", "Good, I'm glad to hear it."),
    "bad_news": ("Oh, that's a pity.", "I see. That's disappointing.", "Oh no. I didn't know that."),
    "taken_back": (
        "Wait, I thought that was settled.",
        "Hold on, that isn't what you told me before.",
        "What? You've just said the opposite.",
    ),
    "want_can_dispute": (
        "So can this charge be disputed, or not?",
        "What does that mean for my charge? Can you dispute it?",
        "And in my case, can you raise a dispute or not?",
    ),
    "want_verdict": (
        "So do I meet all of those limits?",
        "And where does that leave me? Do I meet the limits?",
        "Going by my figures, do I meet all your limits?",
    ),
    "want_which_limit": (
        "Which limit is it that I don't meet?",
        "Can you tell me which of the limits I miss?",
        "Which one do I fall down on?",
    ),
    "want_limits": (
        "What exactly are all three limits?",
        "What limits does the bank set? Please give me the figures.",
        "Can you spell out all the criteria, with the figures?",
    ),
    "want_window": (
        "How many days did I have to report it?",
        "What is the time limit for disputes, then?",
        "How many days is the limit?",
    ),
}
