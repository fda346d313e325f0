"""The judge's queue and its stored grades, as Celery work. The judge itself is `deskbench.judge`."""

from deskbench.old_modules import keep_old_module

keep_old_module("grading.answer", "deskbench.judge.answer")
keep_old_module("grading.call", "deskbench.judge.call", Answer="JudgeAnswer", read_completion="read_answer")
keep_old_module("grading.caller", "grading.calls", Caller="BackgroundCalls")
keep_old_module("grading.judgement", "deskbench.judge.tries", "grading.services", Judgement="GradeTry")
keep_old_module("grading.limit", "grading.calls")
keep_old_module("grading.pace", "grading.calls", Pace="RateLimitBackoff")
keep_old_module("grading.prompt", "deskbench.judge.prompt")
