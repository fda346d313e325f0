"""The commands and what each does, so that `deskbench --help` imports none of them."""

# Each of these is a `DatabaseCommand`: Django is set up and the database is migrated before it runs.
WITH_DATABASE = {
    "compare": "Give the paired difference between two runs, and the cases where they differ most.",
    "create_key": "Print a new API key for an account, which is made if need be.",
    "eval": "Play models and agents on many cases, and report their scores with intervals.",
    "export": "Write episodes as JSON Lines: whole records, chats or preference pairs.",
    "import_personas": "Import applicants from CSV, xlsx or JSON Lines as a set of walk_in cases.",
    "prune": "Remove old practice episodes. Ranked episodes and those of runs always stay.",
    "regrade": "Judge stored episodes again. Earlier grades are kept.",
    "runs": "List evaluation runs, the latest first.",
    "serve": "Serve the desks, the API and the site, with a worker beside them.",
    "show": "Print an episode's transcript and grade, or a run's figures and its worst episodes.",
    "worker": "Run a Celery worker, which judges episodes and plays evaluation runs.",
}

# Each of these is a `PlainCommand`, whose module must not import Django.
PLAIN = {
    "audit": "Play every baseline on every task, and fail if one passes its ceiling or the oracle misses 1.0.",
    "judge_check": "Count the bad calls that your judge catches, and the good ones that it fails.",
    "replay": "Replay a published submission's episodes, and check that they give its score on the board.",
    "report": "Build a bundle's summary and charts from its CSV and logs.",
    "submit": "Play a ranked submission on a leaderboard, with the model called from this machine.",
    "tasks": "List the tasks, with their kinds of case, levels, languages and built-in agents.",
}

SUMMARIES = WITH_DATABASE | PLAIN
