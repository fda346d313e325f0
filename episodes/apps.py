from django.apps import AppConfig


class EpisodesConfig(AppConfig):
    name = "episodes"

    def ready(self) -> None:
        from episodes.upkeep import expire_abandoned
        from workers import sweeper

        sweeper.register(expire_abandoned, every_seconds=60)
