"""Episode ids: version 7 UUIDs. Their 74 random bits keep them unguessable; their time order keeps indexes compact."""

import os
import time
from uuid import UUID

_VARIANT = dict(zip("0123456789abcdef", "89ab" * 4, strict=True))


def new_id_text() -> str:
    moment, noise = f"{time.time_ns() // 1_000_000:012x}", os.urandom(10).hex()
    return f"{moment[:8]}-{moment[8:]}-7{noise[:3]}-{_VARIANT[noise[3]]}{noise[4:7]}-{noise[7:19]}"


def new_id() -> UUID:
    return UUID(new_id_text())


def parse_id(text: str) -> UUID | None:
    try:
        return UUID(text)
    except ValueError:
        return None
