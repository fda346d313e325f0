"""The bank desk as a pure environment."""

from banksupport.env.casework.desk import CaseworkDesk
from banksupport.env.desk import BankDesk


def make_desk() -> BankDesk:
    desk = BankDesk()
    desk.parts = (CaseworkDesk(),)
    return desk
