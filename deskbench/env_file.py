"""Settings from a `.env` file."""

from pathlib import Path

from dotenv import load_dotenv

from deskbench.errors import InvalidRequest


def load_env_file() -> None:
    """Only the current folder's. The environment wins, and PYTHON_DOTENV_DISABLED=1 turns the file off."""
    try:
        load_dotenv(Path(".env"), override=False, encoding="utf-8-sig")
    except OSError as error:
        raise InvalidRequest(f"Cannot read .env in the current folder: {error.strerror}.") from None
    except ValueError:
        raise InvalidRequest("The .env in the current folder is not UTF-8 text. Save it as UTF-8.") from None
