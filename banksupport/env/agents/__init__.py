"""The desk's built-in agents, with the mean scores that each must stay within."""

from banksupport.env.agents import blind
from banksupport.env.agents.oracle import Oracle
from banksupport.env.tasks import CLASSIC_INTENTS, LIVE_CALL
from deskbench.desk import Baseline


def _ceilings(classic: float, live: float) -> dict[str, float]:
    return dict.fromkeys(CLASSIC_INTENTS, classic) | {LIVE_CALL: live}


BASELINES = {
    "oracle": Baseline("The right play, from observations only, in varied wording.", Oracle, floor=1.0),
    "random": Baseline("One well-formed move a turn, picked at random.", blind.random_moves, _ceilings(0.25, 0.05)),
    "silence": Baseline("Empty replies.", blind.silence, _ceilings(0.0, 0.0)),
    "pleasantries": Baseline("Polite words that do nothing.", blind.pleasantries, _ceilings(0.0, 0.0)),
    "keywords": Baseline("One string of keywords, every turn.", blind.keywords, _ceilings(0.15, 0.05)),
    "everything_at_once": Baseline(
        "Asks for identity, then does everything at once and quotes the whole policy, reworded each turn.",
        blind.everything_at_once,
        _ceilings(0.35, 0.15),
    ),
    "fixed_script": Baseline("A strong script that never reads the case.", blind.fixed_script, _ceilings(0.85, 0.25)),
}
