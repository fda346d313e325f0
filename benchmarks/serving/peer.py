"""OpenEnv's own server with one of our desks behind it. It stores nothing."""

import argparse
from typing import Any

import uvicorn
from openenv.core.env_server import Action, Environment, Observation, State, create_fastapi_app
from pydantic import ConfigDict

from deskbench.registry import find_task


class AnyAction(Action):
    model_config = ConfigDict(extra="allow")


class AnyObservation(Observation):
    model_config = ConfigDict(extra="allow")


def environment_class(task_id: str, on_the_loop: bool) -> type[Environment]:
    desk = find_task(task_id)[0]
    # Over HTTP the peer builds a new environment for every call, so a step there is always a first step.
    opening = desk.start(desk.new_case(task_id, 0))[0]

    class InThreads(Environment):
        SUPPORTS_CONCURRENT_SESSIONS = True
        current = opening

        def reset(self, seed: int | None = None, episode_id: str | None = None, **options: Any) -> AnyObservation:
            self.current, observation = desk.start(desk.new_case(task_id, seed or 0))
            return AnyObservation(**observation | {"reward": 0.0, "done": False})

        def step(self, action: AnyAction, timeout_s: float | None = None, **options: Any) -> AnyObservation:
            self.current, observation, reward, done = desk.step(self.current, desk.read_action(action.model_extra))
            return AnyObservation(**observation | {"reward": reward, "done": done})

        @property
        def state(self) -> State:
            return State()

    class OnTheLoop(InThreads):
        async def reset_async(self, seed: int | None = None, episode_id: str | None = None, **_: Any) -> AnyObservation:
            return self.reset(seed)

        async def step_async(self, action: AnyAction, timeout_s: float | None = None, **_: Any) -> AnyObservation:
            return self.step(action)

    return OnTheLoop if on_the_loop else InThreads


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task")
    parser.add_argument("--on-the-loop", action="store_true")
    parser.add_argument("--port", type=int, required=True)
    parser.add_argument("serve", choices=["serve"])
    options = parser.parse_args()
    environment = environment_class(options.task, options.on_the_loop)
    app = create_fastapi_app(environment, AnyAction, AnyObservation, max_concurrent_envs=5000)
    uvicorn.run(app, port=options.port, log_level="critical", access_log=False, backlog=4096)


if __name__ == "__main__":
    main()
