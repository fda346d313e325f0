"""The scheme desk as a pure environment: cases, rules, grading and built-in agents."""

from schemeenv.env.desk import SchemeDesk

__all__ = ["make_desk"]


def make_desk() -> SchemeDesk:
    return SchemeDesk()
