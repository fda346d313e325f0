from django.apps import AppConfig


class GradingConfig(AppConfig):
    name = "grading"

    def ready(self) -> None:
        from grading import sweep
        from workers import sweeper

        sweeper.register(sweep.wake_judge_if_due, every_seconds=1)
        sweeper.register(sweep.warn_if_nobody_judges, every_seconds=300)
