"""The four classic tasks, each with one right answer."""
