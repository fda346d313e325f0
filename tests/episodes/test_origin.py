import pytest

from episodes.protocol.origin import is_foreign


@pytest.mark.parametrize("path", ["/reset", "/step", "/batch", "/mcp", "/banksupport/reset", "/schemeenv/tasks"])
def test_a_post_from_another_sites_page_is_refused(server, path):
    for origin in ("https://elsewhere.example", "null", "http://127.0.0.1:1", "http://["):
        assert server.http.post(path, json={}, headers={"Origin": origin}).status_code == 403
    assert server.http.post(path, json={}, headers={"Origin": server.url}).status_code in (200, 404, 409, 422)


def test_a_name_that_is_only_pointed_at_this_server_is_foreign(settings):
    settings.ALLOWED_HOSTS = ["localhost"]
    assert is_foreign("http://elsewhere.example:7860", "elsewhere.example:7860")
    assert not is_foreign("http://localhost:7860", "localhost:7860")
    assert not is_foreign(None, "elsewhere.example:7860")
