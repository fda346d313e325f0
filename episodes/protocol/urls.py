from typing import Any

from django.urls import URLPattern, path

from episodes.protocol import info_views, play_views, task_views
from episodes.protocol.bases import all_bases
from episodes.protocol.mcp import McpView

VIEWS: dict[str, Any] = {
    "reset": play_views.ResetView.as_view(),
    "step": play_views.StepView.as_view(),
    "batch": play_views.BatchView.as_view(),
    "state": play_views.StateView.as_view(),
    "mcp": McpView.as_view(),
    "health": info_views.HealthView.as_view(),
    "metadata": info_views.MetadataView.as_view(),
    "schema": info_views.SchemaView.as_view(),
    "openapi.json": info_views.OpenApiView.as_view(),
    "list_environments": task_views.EnvironmentsView.as_view(),
}
_TASK_VIEWS = {
    "<slug:name>/splits": task_views.SplitsView.as_view(),
    "<slug:name>/tasks": task_views.TasksView.as_view(),
    "<slug:name>/num_tasks": task_views.TaskCountView.as_view(),
    "<slug:name>/task": task_views.TaskView.as_view(),
    "<slug:name>/task_range": task_views.TaskRangeView.as_view(),
}


def patterns_under(prefix: str) -> list[URLPattern]:
    base = all_bases()[prefix]
    return [path(f"{prefix}/{route}"[1:], view, {"base": base}) for route, view in (VIEWS | _TASK_VIEWS).items()]


urlpatterns = [pattern for prefix in all_bases() for pattern in patterns_under(prefix)]
