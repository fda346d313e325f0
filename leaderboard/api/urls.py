from rest_framework.routers import SimpleRouter

from leaderboard.api.views import LeaderboardViewSet, SubmissionViewSet

router = SimpleRouter()
router.register("submissions", SubmissionViewSet, basename="api-submission")
router.register("leaderboard", LeaderboardViewSet, basename="api-leaderboard")
urlpatterns = router.urls
