import pytest


@pytest.fixture(params=["in process", "http", "socket"])
def base_url(request):
    if request.param == "in process":
        return None
    server = request.getfixturevalue("server")
    return server.url if request.param == "http" else server.socket_url
