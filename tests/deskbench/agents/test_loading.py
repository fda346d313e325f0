import asyncio
import sys

import pytest

from deskbench.agents import AgentCrashed, FatalAgentError, load_agent
from deskbench.errors import InvalidRequest
from deskbench.registry import get_desk
from deskbench.rollout import play

ESCALATE = {"action_type": "escalate", "value": "missing_data"}

AGENTS = """
import threading
from schemeenv import SchemeAction

def as_dict(observation):
    return {"action_type": "escalate", "value": observation["metadata"]["task_id"]}

def as_model(observation):
    return SchemeAction(action_type="escalate", value=observation.metadata.task_id)

async def as_text(observation):
    return 'Here: {"action_type": "escalate", "value": "missing_data"}'

def vandal(observation):
    observation.known_profile.clear()
    return as_dict(observation)

meeting = threading.Barrier(40, timeout=60)
def blocking(observation):
    meeting.wait()
    return as_dict(observation)

class Counter:
    turns = 0
    def recall(self, observation, action):
        self.turns += 1
    def __call__(self, observation):
        self.turns += 1
        return {"action_type": "ask_question", "value": str(self.turns)}

def raises(observation): return 1 / 0
async def raises_later(observation): return observation.typo
def exhausted(observation): return next(iter([]))
def exits(observation): raise SystemExit(3)
def nothing(observation): pass
def wrong_shape(observation): return {"decision": "yes"}
"""


@pytest.fixture(autouse=True)
def users_folder(tmp_path, monkeypatch):
    (tmp_path / "my_agents.py").write_text(AGENTS)
    (tmp_path / "broken_agents.py").write_text("import no_such_library")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    yield
    sys.modules.pop("my_agents", None)


@pytest.fixture
def desk():
    return get_desk("schemeenv")


@pytest.fixture
def opening(desk):
    return desk.start(desk.new_case("missing_data", 1))[1]


@pytest.mark.parametrize("name", ["as_dict", "as_model", "as_text", "vandal"])
def test_a_callable_in_the_current_folder_plays(desk, opening, name):
    assert asyncio.run(load_agent(f"my_agents:{name}").begin(desk).act(opening)) == (ESCALATE, None)
    assert opening["known_profile"]


def test_blocking_callables_run_at_once(desk, opening):
    agent = load_agent("my_agents:blocking")

    async def run():
        return await asyncio.gather(*(agent.begin(desk).act(opening) for _ in range(40)))

    assert asyncio.run(run()) == [(ESCALATE, None)] * 40


def test_a_class_has_an_instance_for_each_episode(desk, opening):
    agent = load_agent("my_agents:Counter")
    first, second, resumed = (agent.begin(desk) for _ in range(3))
    resumed.recall(opening, ESCALATE, None)
    turns = [asyncio.run(player.act(opening)).action["value"] for player in (first, first, second, resumed, resumed)]
    assert turns == ["1", "2", "1", "2", "3"]


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("raises", r"ZeroDivisionError.*my_agents.py, line \d+"),
        ("raises_later", r"No field 'typo'.*my_agents.py"),
        ("exhausted", "StopIteration"),
        ("exits", "SystemExit"),
        ("nothing", "returned None"),
        ("wrong_shape", "action_type"),
    ],
)
def test_a_failing_callable_is_named_with_its_cause(desk, opening, name, cause):
    with pytest.raises(AgentCrashed, match=f"my_agents:{name} .*{cause}"):
        asyncio.run(load_agent(f"my_agents:{name}").begin(desk).act(opening))


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("orakel", "Valid: .*oracle"),
        ("no_such_module:act", "No module named 'no_such_module'"),
        ("broken_agents:act", r"no_such_library.*broken_agents.py, line 1"),
        ("my_agents:absent", "no callable 'absent'"),
        ("my_agents:meeting", "no callable 'meeting'"),
        (":", "package.module:callable"),
    ],
)
def test_a_wrong_name_is_refused(name, cause):
    with pytest.raises(InvalidRequest, match=cause):
        load_agent(name)


def test_a_resumed_builtin_goes_on_as_it_would_have(desk):
    case, make = desk.new_case("missing_data", 1), desk.baselines["random"].make
    seed = next(seed for seed in range(100) if len(play(desk, case, make(seed)).actions) > 2)
    whole = play(desk, case, make(seed))
    player = load_agent("random").begin(desk, seed)
    player.recall(whole.observations[0], whole.actions[0], None)
    assert [asyncio.run(player.act(seen)).action for seen in whole.observations[1:-1]] == whole.actions[1:]


def test_a_baseline_plays_only_its_own_desk(desk):
    bank = get_desk("banksupport")
    agent = load_agent(next(name for name in desk.baselines if name not in bank.baselines))
    assert (agent.plays(desk), agent.plays(bank)) == (True, False)
    with pytest.raises(FatalAgentError, match="banksupport has no agent"):
        agent.begin(bank)
