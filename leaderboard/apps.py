from django.apps import AppConfig
from django.conf import settings
from django.db.models.signals import post_save


class LeaderboardConfig(AppConfig):
    name = "leaderboard"

    def ready(self) -> None:
        from leaderboard import entries, search, sweep, throttle
        from workers import sweeper

        post_save.connect(search.follow_renamed_owner, settings.AUTH_USER_MODEL)
        sweeper.register(entries.publish_whole_entries, every_seconds=1)
        sweeper.register(sweep.tend_baselines, every_seconds=2)
        sweeper.register(sweep.refresh_judgements, every_seconds=5)
        sweeper.register(sweep.finish_overdue, every_seconds=5)
        sweeper.register(sweep.resume_after_outages, every_seconds=10)
        sweeper.register(throttle.forget_old_tries, every_seconds=3600)
        sweeper.register(sweep.forget_expired_sessions, every_seconds=3600)
