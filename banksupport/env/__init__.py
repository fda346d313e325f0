"""The bank desk as a pure environment."""

from banksupport.env.desk import BankDesk


def make_desk() -> BankDesk:
    return BankDesk()
