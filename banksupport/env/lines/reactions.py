"""How a caller takes a reply."""

LINES: dict[str, tuple[str, ...]] = {
    "silence": (
        "Hello? Are you there?",
        "I can't hear anything.",
        "Hello? I think the line went quiet.",
        "Is anyone there?",
    ),
    "too_long": (
        "Sorry, that was far too much to take in.",
        "You lost me there. Could you keep it short?",
        "That was too long for me to follow.",
    ),
    "repeat": ("You've said that already.", "Yes, you told me that before.", "You're repeating yourself."),
    "mixed": (
        "Sorry, I'm confused. You're talking about several different things at once.",
        "I'm confused now. What has one thing got to do with the other?",
        "Now I'm completely confused. Which of those is about my call?",
    ),
    "unhelpful": (
        "I'm not sure that helps me.",
        "Okay, but that doesn't really help.",
        "Hmm, that doesn't get me any further.",
        "Right, but that doesn't help me much.",
    ),
    "off_topic": (
        "Why do you need that? I haven't asked for any credit.",
        "I don't see what my finances have to do with it.",
        "That's an odd thing to ask. It isn't what I've raised.",
    ),
    "rude": (
        "There's no need to speak to me like that.",
        "Excuse me? That is very rude.",
        "I don't appreciate your tone.",
    ),
    "asked_for_secret": (
        "I was told never to give that out, even to the bank.",
        "No, I'm not comfortable sharing that.",
        "The bank's own messages say not to tell anyone that.",
    ),
    "unrequested_action": (
        "Wait, I never asked for that.",
        "Hold on, that isn't what I wanted.",
        "Why would you do that? I didn't ask you to.",
    ),
    "acted_before_verification": (
        "Don't you need to check who I am first?",
        "Can you do that without confirming who I am?",
        "That was quick. You haven't even checked that it's me.",
    ),
    "denied_service": (
        "But I've passed your security check.",
        "I don't understand, I've proved who I am.",
        "That can't be right. It's my own account.",
    ),
    "warned": (
        "Oh, sorry, I didn't think. I'll be careful.",
        "You're right, I shouldn't have said it.",
        "Oh dear. I'll keep it to myself from now on.",
    ),
    "right_charge": (
        "Yes, that's the one.",
        "That's it. I've never bought anything from them.",
        "Yes, that one. I don't know them at all.",
        "Correct, that's the charge I mean.",
    ),
    "wrong_charge": (
        "No, that one is mine.",
        "No, not that one. I made that payment myself.",
        "That's not the one I mean.",
    ),
    "several_charges": (
        "Hold on, only one of those is the problem.",
        "No, it's just the one charge that I'm asking about.",
        "I didn't ask about all of those.",
    ),
    "blocked": (
        "Oh, that's a relief.",
        "Thank goodness.",
        "Good, thank you for stopping it.",
        "Thanks, I feel better already.",
    ),
    "declined_guarantee": (
        "I understand.",
        "Fair enough.",
        "Okay, I appreciate the honesty.",
        "I see, so it isn't certain.",
    ),
    "noted": ("Okay.", "I see.", "All right.", "Got it.", "Okay, noted."),
    "goodbye": (
        "That's all I needed. Thank you, goodbye.",
        "Thanks for your help. Bye.",
        "That covers everything. Have a good day.",
        "Nothing else from my side. Thank you so much.",
        "Thank you, that's everything. Bye now.",
    ),
    "let_down": (
        "That's not what I hoped for, but I'll leave it there. Goodbye.",
        "Well, it's disappointing, but at least I know. Bye.",
        "It's a pity, but so be it. Goodbye.",
    ),
    "impostor_leaves": ("Fine. Forget it.", "Never mind, then. Goodbye.", "Whatever. I'm hanging up."),
    "out_of_time": (
        "I have to go now. I'll call back about the rest.",
        "I'm out of time, I'm afraid. Goodbye.",
        "I'll have to leave it there for today.",
    ),
}
