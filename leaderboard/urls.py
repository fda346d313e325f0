from django.contrib.auth.views import LogoutView
from django.urls import include, path, re_path

from leaderboard.pages import accounts, board, compare, play, submissions, tasks

urlpatterns = [
    path("", board.board_page, name="board"),
    re_path(r"^leaderboard\.(?P<format>csv|json)\Z", board.board_download, name="board-download"),
    path("submissions/<uuid:id>/", submissions.submission_page, name="submission"),
    path("submissions/<uuid:id>/episodes.jsonl", submissions.episodes_download, name="submission-download"),
    path("submissions/<uuid:id>/finish/", accounts.finish, name="submission-finish"),
    path("episodes/<uuid:id>/", submissions.episode_page, name="episode"),
    path("compare/", compare.compare_page, name="compare"),
    path("tasks/", tasks.tasks_page, name="tasks"),
    path("tasks/<str:task_id>/", tasks.task_page, name="task"),
    path("tasks/<str:task_id>/play/", play.start_play, name="start-play"),
    path("play/<uuid:id>/", play.play_page, name="play"),
    path("submit/", tasks.submit_page, name="submit"),
    path("accounts/", accounts.account_page, name="account"),
    path("accounts/signup/", accounts.sign_up, name="signup"),
    path("accounts/login/", accounts.sign_in, name="login"),
    path("accounts/logout/", LogoutView.as_view(), name="logout"),
    path("accounts/password/", accounts.change_password, name="password"),
    path("accounts/keys/<int:id>/revoke/", accounts.revoke_key, name="revoke-key"),
    path("api/v1/", include("leaderboard.api.urls")),
]
