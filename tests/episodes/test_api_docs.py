from tests.support.servers import bearer


def test_the_docs_cover_the_whole_api_and_every_example_works(make_site):
    site = make_site()
    server, staff = site.serve(), bearer(site.create_key("op", staff=True))
    paths = server.http.get("/openapi.json").json()["paths"]
    listed = {path.split("/")[3] for path in paths if path.startswith("/api/v1/")}
    assert listed == {"environments", "episodes", "runs", "submissions", "leaderboard"}
    made = None
    for path, item in paths.items():
        for method, operation in item.items():
            if body := operation.get("requestBody"):
                [example] = body["content"]["application/json"]["examples"].values()
                address = path.format(name="schemeenv", id=made)
                response = server.http.request(method, address, json=example["value"], headers=staff)
                assert response.is_success, (path, response.text)
                assert '"error":{' not in response.text
                made = response.json().get("id")
