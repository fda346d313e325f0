"""The play routes' bodies, for the OpenAPI description."""

from typing import Any

from drf_spectacular.utils import OpenApiExample, extend_schema

from deskbench.desk import Json
from deskbench.options import ResetOptions
from deskbench.wire import MAX_BATCH_CALLS


def shape(*required: str, **properties: Json) -> Json:
    return {"type": "object", "properties": properties} | ({"required": list(required)} if required else {})


OBJECT: Json = {"type": "object"}
TEXT: Json = {"type": "string"}
WHOLE: Json = {"type": "integer"}
RESET = ResetOptions.model_json_schema()
STEP = shape(
    action=OBJECT | {"description": "See `/schema`. Its fields may also stand beside the ids."},
    episode_id=TEXT,
    session_id=TEXT | {"description": "Another name for `episode_id`."},
    step_number=WHOLE | {"minimum": 1, "description": "Makes a retry safe."},
)
REPLY = shape(
    *("observation", "reward", "done", "episode_id", "session_id"),
    observation=OBJECT,
    reward={"type": "number"},
    done={"type": "boolean"},
    episode_id=TEXT,
    session_id=TEXT,
)
_CALL = shape("type", type=TEXT | {"enum": ["reset", "step"]}, data={"anyOf": [RESET, STEP]})
BATCH = shape("calls", calls={"type": "array", "maxItems": MAX_BATCH_CALLS, "items": _CALL})
_FAILED_CALL = shape("error", error=shape("code", "message", "status", code=TEXT, message=TEXT, status=WHOLE))
RESULTS = shape("results", results={"type": "array", "items": {"anyOf": [REPLY, _FAILED_CALL]}})

_PROBLEMS = {"type": "array", "items": shape("type", "loc", "msg", type=TEXT, loc={"type": "array"}, msg=TEXT)}
_REFUSALS = {status: shape("detail", detail=TEXT) for status in (401, 403, 404, 409, 413, 429, 503)}


def request_example(value: Json) -> list[OpenApiExample]:
    """Without one, the docs page offers every field with a made-up value, which is refused."""
    return [OpenApiExample("Example", value, request_only=True)]


def described(
    summary: str, reply: Json = OBJECT, request: Json | None = None, example: Json | None = None, **more: Any
) -> Any:
    return extend_schema(
        summary=summary,
        description="",
        tags=["play"],
        auth=[{}, {"apiKey": []}],  # type: ignore[list-item]
        request={"application/json": request} if request else None,
        responses={200: reply, 422: shape("detail", detail=_PROBLEMS), **_REFUSALS},
        examples=request_example(example) if example else None,
        **more,
    )
