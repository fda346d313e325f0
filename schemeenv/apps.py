from django.apps import AppConfig


class SchemeConfig(AppConfig):
    name = "schemeenv"
    verbose_name = "Scheme desk"
