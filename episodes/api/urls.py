from rest_framework.routers import SimpleRouter

from episodes.api.views import EnvironmentViewSet, EpisodeViewSet

router = SimpleRouter()
router.register("environments", EnvironmentViewSet, basename="environment")
router.register("episodes", EpisodeViewSet, basename="episode")
urlpatterns = router.urls
