"""What `judge=wait` does to an episode's last step. A server and the in-process clients both go by this."""

from deskbench.desk import Json

_DIGITS = 6


def reward_total(score: float | None, criteria: Json) -> float:
    """A score is floored at 0 and rewards are not: the judge must not lift a penalty by agreeing with it."""
    return score or min(0.0, sum(item["weight"] * item["score"] for item in criteria.values()))


def reward_adjustment(rules_total: float, judge_total: float) -> float:
    return round(judge_total - rules_total, _DIGITS) + 0.0


def show_judgement(observation: Json, reward: float, score: float | None, criteria: Json) -> float:
    """Writes the adjusted reward and the judge's grade into the last observation, and returns that reward."""
    reward = round(reward, _DIGITS) + 0.0  # Adding 0 turns -0.0 into 0.0.
    if score is not None and abs(reward - score) < 2 * 10**-_DIGITS:
        reward = score  # Where the last step pays the score, rounding must not part the two.
    if "reward" in observation:
        observation["reward"] = reward
    observation["metadata"] |= {"score": score, "criteria": criteria, "graded_by": "judge"}
    return reward
