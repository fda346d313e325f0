"""Version 2 of the bank's tasks, built on the parts of version 1. Start at `hearing.hear`."""

from banksupport.env.v2.agents import BASELINES
from banksupport.env.v2.customer import answer
from banksupport.env.v2.hearing import hear
from banksupport.env.v2.instructions import instructions_for
from banksupport.env.v2.lines import Voice
from banksupport.env.v2.rubric import rubric_for
from banksupport.env.v2.scoring import running_total, verdict

__all__ = ["BASELINES", "Voice", "answer", "hear", "instructions_for", "rubric_for", "running_total", "verdict"]
