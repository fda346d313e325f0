import os

_PREFIXES = ("DESKBENCH_", "JUDGE_", "OPENAI_", "CELERY_")
_NAMES = ("DATABASE_URL", "API_BASE_URL", "HF_TOKEN", "MODEL_NAME", "ENV_URL")


def is_product_setting(name):
    return name.startswith(_PREFIXES) or name in _NAMES


def clean_environment(**settings):
    """This process's environment for a child, with no product setting but those given."""
    kept = {name: value for name, value in os.environ.items() if not is_product_setting(name)}
    kept.pop("DJANGO_SETTINGS_MODULE", None)
    kept["PYTHON_DOTENV_DISABLED"] = "1"
    return kept | {name: str(value) for name, value in settings.items()}
