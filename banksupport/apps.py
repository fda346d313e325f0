from django.apps import AppConfig


class BankConfig(AppConfig):
    name = "banksupport"
    verbose_name = "Bank desk"
