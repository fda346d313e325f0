import json

import pytest

from tests.releases.pinned import RELEASES
from tests.support.old_client import run_with_old_client

PLAY = """
import json, os, sys
import banksupport, deskbench, schemeenv

assert all(package.__file__.startswith(os.getcwd()) for package in (banksupport, deskbench, schemeenv))
rewards = []
for base_url in (None, sys.argv[1]):
    with schemeenv.SchemeEnv(base_url=base_url) as env:
        env.reset(task_id="missing_data", seed=3)
        actions = [("ask_question", "occupation"), ("ask_question", "has_aadhaar"), ("approve_scheme", "MGNREGS")]
        results = [env.step(schemeenv.SchemeAction(action_type=kind, value=value)) for kind, value in actions]
        rewards.append([[result.reward, result.done] for result in results])
print(json.dumps(rewards))
"""


@pytest.mark.parametrize("release", RELEASES)
def test_a_released_client_earns_on_this_server_what_it_earns_in_its_own_process(release, server):
    local, remote = json.loads(run_with_old_client(PLAY, server.url, release=release).stdout)
    assert local == remote
    assert [done for _, done in remote] == [False, False, True]
