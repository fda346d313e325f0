"""The hard task: anyone may come to the counter, and only evidence counts."""
