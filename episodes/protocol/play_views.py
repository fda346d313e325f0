from drf_spectacular.utils import OpenApiParameter
from rest_framework.request import Request
from rest_framework.response import Response

from deskbench.options import Base, read_options
from episodes.play.calls import read_batch, read_step
from episodes.play.service import play
from episodes.protocol.openapi import BATCH, REPLY, RESET, RESULTS, STEP, described
from episodes.protocol.view import ProtocolView, body, caller

_RESET = {"task_id": "missing_data", "seed": 7}
_STEP = {"action": {"action_type": "ask_question", "value": "occupation"}}


class ResetView(ProtocolView):
    @described("Begin or resume an episode", REPLY, RESET, _RESET)
    async def post(self, request: Request, base: Base) -> Response:
        return Response(await play.reset(await caller(request), base, read_options(body(request)), as_latest=True))


class StepView(ProtocolView):
    @described("Play one action", REPLY, STEP, _STEP)
    async def post(self, request: Request, base: Base) -> Response:
        return Response(await play.step(await caller(request), read_step(body(request))))


class BatchView(ProtocolView):
    @described("Many resets and steps in one commit", RESULTS, BATCH, {"calls": [{"type": "reset", "data": _RESET}]})
    async def post(self, request: Request, base: Base) -> Response:
        return Response({"results": await play.batch(await caller(request), base, read_batch(body(request)))})


class StateView(ProtocolView):
    @described("An episode's state", parameters=[OpenApiParameter("episode_id"), OpenApiParameter("session_id")])
    async def get(self, request: Request, base: Base) -> Response:
        asked = request.query_params
        state = await play.state(await caller(request), asked.get("episode_id", asked.get("session_id")))
        return Response({**state, "state": state})
