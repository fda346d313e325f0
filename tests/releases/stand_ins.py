"""The model and the judge that play a part in the stored data. Their answers depend on the prompt alone."""

import json

from tests.grading.judging import scoring
from tests.support.interviewer import interviewer

MODEL = "example/scripted"
PASSWORD = "the password of the pinned accounts"
_SAID = [
    "I am sorry to hear that. Could you give me your full name and account number?",
    "Thank you. I have blocked your card. Could you confirm your address?",
    "Your new card will arrive within 7 working days.",
    "The new card works abroad at once.",
]


def scripted_model(call):
    if "action_type" in call.messages[0]["content"]:
        return interviewer()(call)
    turn = sum(message["role"] == "assistant" for message in call.messages)
    return json.dumps({"agent_response": _SAID[turn % len(_SAID)]})


def model_and_judge(judge_score):
    judge = scoring(judge_score)
    return lambda call: (scripted_model if call.model == MODEL else judge)(call)


def site_settings(endpoint, rulebook):
    return {
        "API_BASE_URL": endpoint.url,
        "OPENAI_API_KEY": "model-key",
        "JUDGE_BASE_URL": endpoint.url,
        "JUDGE_MODEL": "example/judge",
        "DESKBENCH_RULEBOOKS": rulebook,
        "DESKBENCH_SECRET_KEY": "the secret key of the pinned site",
        # However old the data grows, its open episodes stay open.
        "DESKBENCH_EXPIRE_HOURS": 24 * 365 * 100,
    }
