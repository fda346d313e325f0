from django.contrib import admin
from django.templatetags.static import static
from django.urls import include, path
from django.views.generic import RedirectView
from drf_spectacular.views import SpectacularSwaggerSplitView

from deskbench_config.metrics import MetricsView

admin.site.site_header = admin.site.site_title = "Deskbench"
admin.site.index_title = "Records"

api_docs = SpectacularSwaggerSplitView.as_view(url="/openapi.json")

urlpatterns = [
    path("admin/", admin.site.urls),
    path("favicon.ico", RedirectView.as_view(url=static("leaderboard/mark.svg"))),
    path("metrics", MetricsView.as_view()),
    path("api/v1/docs/", api_docs, name="api-docs"),
    path("api/v1/", include("episodes.api.urls")),
    path("api/v1/", include("evaluations.urls")),
    path("", include("leaderboard.urls")),
    path("", include("episodes.protocol.urls")),
]

handler404 = "deskbench_config.error_pages.not_found"
handler500 = "deskbench_config.error_pages.server_error"
