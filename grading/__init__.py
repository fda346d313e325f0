"""The LLM judge, as Celery work. It knows rubrics, and no desk."""
