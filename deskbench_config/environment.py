"""Settings read from the environment. A wrong value is refused by name."""

import os
import secrets
from pathlib import Path
from typing import Any

import dj_database_url
from django.core.exceptions import ImproperlyConfigured
from filelock import FileLock

_SWITCH = {"1": True, "true": True, "yes": True, "on": True, "0": False, "false": False, "no": False, "off": False}


def text(name: str, default: str = "") -> str:
    return os.environ.get(name, "").strip() or default


def words(name: str, default: str = "") -> list[str]:
    return text(name, default).replace(",", " ").split()


def choice(name: str, *valid: str) -> str:
    """The first valid value is the default."""
    value = text(name, valid[0]).lower()
    if value not in valid:
        raise ImproperlyConfigured(f"{name} must be one of {', '.join(valid)}, not {value!r}.")
    return value


def switch(name: str, default: bool) -> bool:
    return _SWITCH[choice(name, *_SWITCH)] if text(name) else default


def number(name: str, default: int) -> int:
    value = text(name, str(default))
    if not value.isdecimal():
        raise ImproperlyConfigured(f"{name} must be a whole number, 0 or more, not {value!r}.")
    return int(value)


def home() -> Path:
    path = Path(text("DESKBENCH_HOME", "~/.deskbench")).expanduser().absolute()
    try:
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ImproperlyConfigured(f"DESKBENCH_HOME ({path}) cannot be created: {error.strerror}.") from None
    return path


def secret_key(folder: Path) -> str:
    if key := text("DESKBENCH_SECRET_KEY"):
        return key
    path = folder / "secret_key"
    try:
        with FileLock(folder / "secret_key.lock"):
            if not path.exists() or not path.read_text().strip():
                path.touch(mode=0o600)
                path.write_text(secrets.token_urlsafe(64))
            return path.read_text().strip()
    except OSError as error:
        raise ImproperlyConfigured(f"DESKBENCH_HOME ({folder}) is not writable: {error.strerror}.") from None


def database(folder: Path) -> dict[str, Any]:
    url = text("DATABASE_URL")
    if url and not url.startswith(("postgres://", "postgresql://", "sqlite://")):
        raise ImproperlyConfigured("DATABASE_URL must start with postgres://, postgresql:// or sqlite://.")
    try:
        parsed = dict(dj_database_url.parse(url)) if url else {"NAME": str(folder / "deskbench.sqlite3")}
    except ValueError:
        raise ImproperlyConfigured("DATABASE_URL is not a valid URL; percent-encode its password.") from None
    config: dict[str, Any] = {"ENGINE": "django.db.backends.sqlite3", "OPTIONS": {}, **parsed}
    if url.startswith("postgres"):
        defaults: dict[str, Any] = {"connect_timeout": 5, "keepalives_idle": 30, "tcp_user_timeout": 15_000}
    else:
        defaults = {
            "timeout": 20,
            # A transaction that starts as a reader cannot wait for the write lock; it fails at once.
            "transaction_mode": "IMMEDIATE",
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA journal_size_limit=67108864",
        }
    return {**config, "OPTIONS": defaults | config["OPTIONS"], "CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}
