from django.apps import AppConfig


class LeaderboardConfig(AppConfig):
    name = "leaderboard"

    def ready(self) -> None:
        from leaderboard import entries, sweep, throttle
        from workers import sweeper

        sweeper.register(entries.publish_whole_entries, every_seconds=1)
        sweeper.register(sweep.tend_baselines, every_seconds=2)
        sweeper.register(sweep.refresh_judgements, every_seconds=5)
        sweeper.register(sweep.finish_overdue, every_seconds=5)
        sweeper.register(sweep.resume_after_outages, every_seconds=10)
        sweeper.register(throttle.forget_old_tries, every_seconds=3600)
        sweeper.register(sweep.forget_expired_sessions, every_seconds=3600)
