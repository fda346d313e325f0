from django.apps import AppConfig


class EvaluationsConfig(AppConfig):
    name = "evaluations"

    def ready(self) -> None:
        from evaluations.playing.sweep import wake_running_runs
        from workers import sweeper

        sweeper.register(wake_running_runs, every_seconds=1)
