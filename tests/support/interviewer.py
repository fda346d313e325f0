"""A scripted model for the scheme desk, whose answer depends on the prompt alone."""

import json

from tests.support.model_endpoint import Reply

STEPS = 3
TASK = "boundary_fraud"
"""Where the script scores 1.0."""

_SCRIPT = [("request_document", "aadhaar_card"), ("request_document", "pan_card"), ("reject_applicant", "income")]


def interviewer(delay=0.0):
    def answer(call):
        kind, value = _SCRIPT[sum(message["role"] == "assistant" for message in call.messages)]
        return Reply(json.dumps({"action_type": kind, "value": value}), delay=delay)

    return answer
