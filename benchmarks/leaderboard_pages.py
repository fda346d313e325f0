"""The site's pages and the admin's lists at 1,000 submissions, against their time at a tenth of that size.

    python benchmarks/leaderboard_pages.py [--submissions 1000] [--database-url URL_OF_AN_EMPTY_POSTGRES]

One submission is really played. The others are copies of its episodes, personas and grades (but not of its steps),
under made-up names and scores, in a database that is thrown away. Both sizes show full pages.
"""

import argparse
import os
import sys
import tempfile
import time
from copy import copy
from random import Random
from statistics import median
from typing import Any

TARGET = 2.0


def play_one() -> Any:
    from asgiref.sync import async_to_sync
    from django.contrib.auth.models import User

    from deskbench.options import Base
    from deskbench.registry import all_desks
    from deskbench.rollout import play as play_case
    from episodes.models import Episode
    from episodes.play.calls import WORKER, StepCall
    from episodes.play.service import play
    from episodes.replay import desk_of
    from leaderboard.services import finish_submission, open_submission

    submission = open_submission(User.objects.create_superuser("staff"), "hard", name="random")
    calls = []
    for episode in Episode.objects.select_related("persona"):
        desk = desk_of(episode)
        rollout = play_case(desk, episode.persona.case, desk.baselines["random"].make(episode.position))
        calls += [StepCall(str(episode.id), action) for action in rollout.actions]
    async_to_sync(play.batch)(WORKER, Base(all_desks()[0]), calls)
    return finish_submission(submission.id)


def grow(original: Any, size: int) -> None:
    from django.contrib.auth.models import User
    from django.db import connection, transaction

    from episodes.ids import new_id
    from episodes.models import Episode, Grade, Persona
    from leaderboard.models import Submission

    def changed(row: Any, **values: Any) -> Any:
        twin = copy(row)
        vars(twin).update(values)
        twin._state.fields_cache = {}
        return twin

    grades = list(Grade.objects.filter(episode__group=original.id).select_related("episode__persona"))
    for number in range(Submission.objects.count(), size):
        score, group, ids = Random(number).uniform(0.1, 0.9), new_id(), [new_id() for _ in grades]
        with transaction.atomic():
            owner_id = User.objects.get_or_create(username=f"owner{number // 5}")[0].pk if number % 3 else None
            figures = {"score": score, "low": score - 0.05, "high": score + 0.05, "steps": 3 + number % 97 / 10}
            table = "community" if owner_id else "verified"
            entry = changed(original, id=group, name=f"entry {number}", table=table, owner_id=owner_id, **figures)
            Submission.objects.bulk_create([changed(entry, number=number)])
            pairs = list(zip(ids, grades, strict=True))
            Persona.objects.bulk_create(changed(grade.episode.persona, id=id) for id, grade in pairs)
            Episode.objects.bulk_create(
                changed(grade.episode, id=id, persona_id=id, group=group, owner_id=owner_id) for id, grade in pairs
            )
            Grade.objects.bulk_create(changed(grade, id=None, episode_id=id) for id, grade in pairs)
    if connection.vendor == "postgresql":
        connection.cursor().execute("VACUUM ANALYZE")
    print(f"{Submission.objects.count():,} submissions, {Episode.objects.count():,} episodes", file=sys.stderr)


def pages_of(original: Any) -> dict[str, str]:
    from django.contrib import admin

    from episodes.models import Episode

    lists = [f"/admin/{model._meta.app_label}/{model._meta.model_name}/" for model in admin.site._registry]
    paths = ["/?suite=hard", "/?sort=-walk_in", "/?suite=hard&q=entry", "/api/v1/leaderboard/?page_size=50"]
    paths += ["/accounts/"]
    return {
        **{path: path for path in [*paths, *sorted(path for path in lists if "/auth/" not in path)]},
        "a submission": original.get_absolute_url(),
        "an episode": f"/episodes/{Episode.objects.get(group=original.id, position=0).id}/",
    }


def measure(original: Any, repeats: int) -> dict[str, tuple[float, int]]:
    """Each page's median milliseconds, and its number of queries."""
    from django.db import connection
    from django.test import Client
    from django.test.utils import CaptureQueriesContext

    client, pages = Client(), pages_of(original)
    client.force_login(original.owner)
    counts, times = {}, {name: [] for name in pages}
    for name, path in pages.items():
        with CaptureQueriesContext(connection) as queries:
            if (status := client.get(path).status_code) != 200:
                sys.exit(f"{path} gave HTTP {status}.")
        counts[name] = len(queries)
    for _ in range(repeats):
        for name, path in pages.items():
            start = time.perf_counter()
            client.get(path)
            times[name].append(1000 * (time.perf_counter() - start))
    return {name: (median(times[name]), counts[name]) for name in pages}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--submissions", type=int, default=1000)
    parser.add_argument("--repeats", type=int, default=15)
    parser.add_argument("--database-url", default="", help="It is left full: drop it afterwards. Default: SQLite.")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(DESKBENCH_HOME=home, DATABASE_URL=options.database_url, JUDGE_MODEL="")
        os.environ["DJANGO_SETTINGS_MODULE"] = "deskbench_config.settings"
        import django

        django.setup()
        from django.db import connection

        from workers.commands import migrate

        if connection.introspection.table_names():
            sys.exit("That database is not empty.")
        migrate()
        original, results = play_one(), []
        for size in (options.submissions // 10, options.submissions):
            grow(original, size)
            results.append(measure(original, options.repeats))
    print(f"{'page':<38}{'small ms':>9}{'large ms':>9}{'ratio':>7}  queries")
    missed = False
    for name, (small, few) in results[0].items():
        large, many = results[1][name]
        miss = large > TARGET * small or many != few
        print(f"{name:<38}{small:>9.1f}{large:>9.1f}{large / small:>7.2f}  {few}, {many}{'  MISSED' * miss}")
        missed |= miss
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
