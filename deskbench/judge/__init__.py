"""The LLM judge, with no Django: its prompt, the call, its answer and the retries. `grading` queues and stores."""

# The defaults of the `JUDGE_*` settings, on a server and in process.
CONCURRENCY = 128
TIMEOUT_SECONDS = 60
WAIT_SECONDS = 45
