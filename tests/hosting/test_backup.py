"""The backup and restore steps of docs/hosting.md."""

import sqlite3
from contextlib import closing

from tests.support.play import ASK_AADHAAR, ASK_OCCUPATION, finish, record, reset, step
from tests.support.servers import bearer


def test_a_backup_taken_while_serving_restores_whole(site, make_site, request):
    server, key = site.serve(), bearer(site.create_key("asha"))
    finished, going = finish(server, "live_call", key)["episode_id"], reset(server, key)
    step(server, going, ASK_OCCUPATION, key)

    if url := site.settings.get("DATABASE_URL"):
        restored = make_site("postgres", migrated=False)
        postgres, dump = request.getfixturevalue("postgres"), site.home / "backup.dump"
        postgres.client("pg_dump", "--format=custom", f"--file={dump}", url)
        postgres.client("pg_restore", "--no-owner", f"--dbname={restored.settings['DATABASE_URL']}", dump)
    else:
        restored = make_site(migrated=False)
        with closing(sqlite3.connect(site.home / "deskbench.sqlite3")) as database:
            database.execute("VACUUM INTO ?", [str(restored.home / "deskbench.sqlite3")])

    again = restored.serve()
    assert record(again, finished, key) == record(server, finished, key)
    assert step(again, going, ASK_AADHAAR, key, step_number=2).json()["observation"]["missing_data"] == []
