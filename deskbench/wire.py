"""Untrusted JSON, read within limits into values that every database can store."""

import json
import math
import re
from typing import Any, NoReturn

import orjson

from deskbench.errors import InvalidJson, InvalidRequest

MAX_BODY_BYTES = 1024 * 1024
MAX_BATCH_BYTES = 8 * MAX_BODY_BYTES
MAX_BATCH_CALLS = 1024
MAX_DEPTH = 32

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_TOO_DEEP = f"JSON may be nested at most {MAX_DEPTH} deep."


def clean_text(text: str) -> str:
    """NUL and lone surrogates become U+FFFD: models do write them, and Postgres and UTF-8 cannot hold them."""
    return _UNSTORABLE.sub("\ufffd", text)


def clean(value: Any, depth: int = 1) -> Any:
    """A copy of a JSON value with `clean_text` applied. Refuses deep nesting, NaN and what is not JSON."""
    if isinstance(value, str):
        return clean_text(value)
    if isinstance(value, dict | list | tuple):
        if depth > MAX_DEPTH:
            raise InvalidRequest(_TOO_DEEP, kind="too_deep")
        if isinstance(value, dict):
            return {clean_text(str(key)): clean(item, depth + 1) for key, item in value.items()}
        return [clean(item, depth + 1) for item in value]
    if isinstance(value, int) and not -(2**63) <= value < 2**64:
        value = float(value) if value.bit_length() < 1024 else math.inf
    if isinstance(value, float) and not math.isfinite(value):
        raise InvalidJson("NaN and infinity are not JSON numbers.")
    if value is None or isinstance(value, int | float):
        return value
    raise InvalidRequest(f"A {type(value).__name__} is not a JSON value.")


def loads(body: bytes | str) -> Any:
    data = body.encode(errors="surrogatepass") if isinstance(body, str) else body
    try:
        value = orjson.loads(data)
    except orjson.JSONDecodeError:
        return clean(_loads_with_surrogates(data))
    if b"\\u0000" in data:
        return clean(value)
    if data.count(b"{") + data.count(b"[") > MAX_DEPTH:
        _check_depth(value)
    return value


def _check_depth(value: Any) -> None:
    level = [value] if type(value) in (dict, list) else []
    for _ in range(MAX_DEPTH):
        level = [
            item
            for parent in level
            for item in (parent.values() if type(parent) is dict else parent)
            if type(item) in (dict, list)
        ]
        if not level:
            return
    raise InvalidRequest(_TOO_DEEP, kind="too_deep")


def _refuse_constant(name: str) -> NoReturn:
    raise InvalidJson(f"{name} is not a JSON number.")


def _loads_with_surrogates(data: bytes) -> Any:
    try:
        return json.loads(data.decode("utf-8-sig"), parse_constant=_refuse_constant)
    except InvalidJson:
        raise
    except RecursionError:
        raise InvalidRequest(_TOO_DEEP, kind="too_deep") from None
    except ValueError as error:
        raise InvalidJson(f"Not valid JSON: {error}.") from None
