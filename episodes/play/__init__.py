"""The play service: the one way from any route or worker to a desk. Start at `service.play`.

A call (`calls`) is checked against its episode (`planning`, `stored`) and becomes a reply with rows to store (`plans`).
The reply is sent once `writer` has committed the rows, through `sql_sqlite` or `sql_postgres`.
"""

from deskbench.old_modules import keep_old_module

keep_old_module("episodes.play.batch", "episodes.play.service")
keep_old_module("episodes.play.caller", "episodes.play.calls")
keep_old_module("episodes.play.commit", "episodes.play.writer", Ticket="CommitRequest")
keep_old_module("episodes.play.judgement", "episodes.play.judge_wait")
keep_old_module("episodes.play.rows", "episodes.play.plans", Opening="ResetRows", Advance="StepRows")
keep_old_module(
    "episodes.play.live",
    "episodes.play.plans",
    Head="EpisodeSetup",
    Live="EpisodeInPlay",
    Source="CaseSource",
    Place="PlaceInGroup",
)
