"""OpenEnv's task routes. What OpenEnv calls a task is a case here: each row is the reset options that name one."""

from typing import Any

from django.db.models import Count
from pydantic import BaseModel, ConfigDict, ValidationError
from rest_framework.request import Request
from rest_framework.response import Response

from deskbench.cases import SPLIT_SIZES
from deskbench.desk import Json
from deskbench.errors import InvalidRequest, NotFound, quoted
from deskbench.options import Base, ResetOptions, choose_task
from deskbench.registry import all_desks
from episodes.models import Persona
from episodes.play.database import query
from episodes.protocol.openapi import described
from episodes.protocol.view import ProtocolView, body, caller

MAX_ROWS = 10_000
_SPLIT_TYPES = {"train": "train", "test": "test"}
_LIST: Json = {"type": "array", "items": {}}
_EXAMPLE = {"split": "dev", "index": 0, "start": 0, "stop": 10}


class Selection(BaseModel):
    model_config = ConfigDict(strict=True)

    split: str
    index: int | None = None
    start: int | None = None
    stop: int | None = None


def _desks(base: Base) -> dict[str, Base]:
    return {desk.name: Base(desk) for desk in all_desks()} if base.any_desk else {base.desk.name: base}


def _task_id(base: Base, name: str) -> str:
    if name not in _desks(base):
        raise NotFound(f"Unknown environment {quoted(name)}. Valid: {', '.join(_desks(base))}.")
    return choose_task(_desks(base)[name], ResetOptions(split="train"))[1].id


def _split_sizes(task_id: str) -> dict[str, int]:
    imported = Persona.objects.filter(position__isnull=False, task_id=task_id).order_by("collection")
    return SPLIT_SIZES | dict(imported.values_list("collection").annotate(Count("id")))


class EnvironmentsView(ProtocolView):
    @described("The desks under this base", _LIST)
    async def get(self, request: Request, base: Base) -> Response:
        return Response(list(_desks(base)))


class SplitsView(ProtocolView):
    @described("A desk's splits and imported sets", _LIST)
    async def get(self, request: Request, base: Base, name: str) -> Response:
        await caller(request)
        sizes = await query(_split_sizes, _task_id(base, name))
        return Response([{"name": split, "type": _SPLIT_TYPES.get(split, "validation")} for split in sizes])


class CasesView(ProtocolView):
    @described("The cases of a split", request=Selection.model_json_schema(), example=_EXAMPLE)
    async def post(self, request: Request, base: Base, name: str) -> Response:
        await caller(request)
        task_id, asked = _task_id(base, name), _read_selection(body(request))
        sizes = await query(_split_sizes, task_id)
        if asked.split not in sizes:
            raise InvalidRequest(f"Unknown split {quoted(asked.split)}. Valid: {', '.join(sizes)}.", "split")
        return Response(self.answer(asked, range(sizes[asked.split]), {"task_id": task_id, "split": asked.split}, name))

    def answer(self, asked: Selection, indexes: range, options: Json, name: str) -> Json:
        raise NotImplementedError


class TasksView(CasesView):
    def answer(self, asked: Selection, indexes: range, options: Json, name: str) -> Json:
        rows = [options | {"index": index} for index in indexes[:MAX_ROWS]]
        return {"tasks": rows, "env_name": name, "num_tasks": len(indexes), "truncated": len(indexes) > MAX_ROWS}


class TaskCountView(CasesView):
    def answer(self, asked: Selection, indexes: range, options: Json, name: str) -> Json:
        return {"num_tasks": len(indexes)}


class TaskView(CasesView):
    def answer(self, asked: Selection, indexes: range, options: Json, name: str) -> Json:
        if asked.index is None or asked.index not in indexes:
            raise InvalidRequest(f"`index` must be from 0 to {len(indexes) - 1}.", "index")
        return {"task": options | {"index": asked.index}}


class TaskRangeView(CasesView):
    def answer(self, asked: Selection, indexes: range, options: Json, name: str) -> Json:
        chosen = indexes[asked.start : asked.stop]
        if len(chosen) > MAX_ROWS:
            raise InvalidRequest(f"Ask for at most {MAX_ROWS} cases at a time, with `start` and `stop`.", "stop")
        return {"tasks": [options | {"index": index} for index in chosen]}


def _read_selection(raw: Any) -> Selection:
    try:
        return Selection.model_validate(raw)
    except ValidationError as error:
        problem = error.errors()[0]
        raise InvalidRequest(problem["msg"], *problem["loc"], kind=problem["type"]) from None
