"""The worker's side of a run."""

from deskbench.old_modules import keep_old_module

keep_old_module("evaluations.playing.ledger", "evaluations.playing.records", Ledger="RunRecords")
