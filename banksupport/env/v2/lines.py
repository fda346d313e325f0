"""The caller's wordings in version 2, and the voice that picks from them."""

from pathlib import Path

from banksupport.env import lines, voice
from banksupport.env.scenario import Scenario

Wordings = dict[str, tuple[str, ...]]

# Version 1's wordings of these also ask for a verdict, which version 2 asks for in lines of its own.
_REWORDED = ("want_limits", "want_window")


def _read(text: str) -> tuple[Wordings, Wordings]:
    ordinary = {line: wordings for line, wordings in lines.LINES.items() if line not in _REWORDED}
    held_back: Wordings = {}
    line = ""
    for row in text.splitlines():
        if row.startswith("["):
            line = row.strip("[]")
        elif row and not row.startswith("#"):
            side = held_back if row.startswith("* ") else ordinary
            side[line] = (*side.get(line, ()), row.removeprefix("* "))
    return ordinary, held_back


LINES, HELD_BACK_LINES = _read(Path(__file__).with_name("lines.txt").read_text(encoding="utf-8"))


class Voice(voice.Voice):
    def __init__(self, scenario: Scenario, turn: int) -> None:
        super().__init__(scenario, turn)
        self.lines = HELD_BACK_LINES if scenario.held_back else LINES

    def _detail(self, name: str, value: object) -> str:
        return self._phrasing(f"{name}_part").format(detail=value)
