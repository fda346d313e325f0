"""Celery plumbing. Work is a row in the database; a message only wakes a worker to look for it."""
