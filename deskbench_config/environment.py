"""Settings read from the environment. A wrong value is refused by name."""

import os
import secrets
import sqlite3
import ssl
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs

import dj_database_url
from django.core.exceptions import ImproperlyConfigured
from filelock import FileLock

_SWITCH = {"1": True, "true": True, "yes": True, "on": True, "0": False, "false": False, "no": False, "off": False}
# The first with UPDATE ... FROM, which stores every step.
_OLDEST_SQLITE = (3, 33)
_BROKERS = ("embedded://", "redis://", "rediss://", "redis+socket://", "amqp://", "amqps://")
_CERTIFICATE_CHECKS = ("required", "optional", "none", "CERT_REQUIRED", "CERT_OPTIONAL", "CERT_NONE")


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
    elif sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        raise ImproperlyConfigured(
            f"Deskbench needs SQLite 3.33 or later, and this Python has {sqlite3.sqlite_version}. "
            "Use a Python with a newer one, or set DATABASE_URL to a Postgres database."
        )
    else:
        defaults = {
            "timeout": 20,
            # A transaction that starts as a reader cannot wait for the write lock; it fails at once.
            "transaction_mode": "IMMEDIATE",
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA journal_size_limit=67108864",
        }
    return {**config, "OPTIONS": defaults | config["OPTIONS"], "CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}


def check_broker(url: str) -> None:
    if not url.startswith(_BROKERS):
        raise ImproperlyConfigured("CELERY_BROKER_URL must start with redis:// or rediss://, or be unset.")
    if parse_qs(url.partition("?")[2]).get("ssl_cert_reqs", ["required"])[0] not in _CERTIFICATE_CHECKS:
        raise ImproperlyConfigured("In CELERY_BROKER_URL, ssl_cert_reqs must be required, optional or none.")


def broker_tls(url: str) -> dict[str, Any] | bool:
    """Without these, Celery encrypts but trusts any certificate. `ssl_` options in the URL take their place."""
    if url.startswith("rediss://"):
        return {"ssl_cert_reqs": ssl.CERT_REQUIRED, "ssl_check_hostname": True}
    return url.startswith("amqps://") and {"cert_reqs": ssl.CERT_REQUIRED, "server_hostname": None}
