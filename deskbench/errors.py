"""Refusals, the same in process and over the wire. None of them changes an episode."""

from typing import Any


class DeskbenchError(Exception):
    status = 500
    code = "EXECUTION_ERROR"

    def as_json(self) -> dict[str, Any]:
        return {"code": self.code, "message": str(self), "status": self.status}


class InvalidRequest(DeskbenchError, ValueError):
    status = 422
    code = "VALIDATION_ERROR"

    def __init__(self, message: str, *loc: str | int, kind: str = "value_error") -> None:
        super().__init__(message)
        self.loc = loc
        self.kind = kind


class InvalidJson(InvalidRequest):
    code = "INVALID_JSON"

    def __init__(self, message: str) -> None:
        super().__init__(message, kind="json_invalid")


class Unauthorized(DeskbenchError):
    status = 401
    code = "SESSION_ERROR"


class Forbidden(DeskbenchError):
    status = 403


class NotFound(DeskbenchError):
    status = 404


class Conflict(DeskbenchError):
    status = 409


class TooLarge(DeskbenchError):
    status = 413
    code = "VALIDATION_ERROR"


class Overloaded(DeskbenchError):
    status = 429
    code = "CAPACITY_REACHED"


class Unavailable(DeskbenchError):
    status = 503


_BY_STATUS = {
    error.status: error
    for error in (InvalidRequest, Unauthorized, Forbidden, NotFound, Conflict, TooLarge, Overloaded, Unavailable)
}


def error_for(status: int, message: str) -> DeskbenchError:
    return _BY_STATUS.get(status, DeskbenchError)(message)


def quoted(value: object, limit: int = 60) -> str:
    """Untrusted input as it may appear in a message: short, and on one line."""
    text = repr(value)
    return text if len(text) <= limit else text[: limit - 1] + "…"
