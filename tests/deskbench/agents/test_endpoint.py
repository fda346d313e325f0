import pytest

from deskbench.agents import Endpoint, FatalAgentError
from deskbench.agents.endpoint import HUGGING_FACE_URL, OPENAI_URL
from tests.support.model_endpoint import ModelEndpoint

LOCAL = "http://models.invalid/v1"
BOTH = {"OPENAI_API_KEY": "sk-openai", "HF_TOKEN": "hf_token"}


@pytest.mark.parametrize(
    ("environ", "url", "key"),
    [
        ({"HF_TOKEN": "hf_token"}, HUGGING_FACE_URL, "hf_token"),
        ({"OPENAI_API_KEY": "sk-openai"}, OPENAI_URL, "sk-openai"),
        (BOTH, HUGGING_FACE_URL, "hf_token"),
        ({"OPENAI_API_KEY": "hf_token"}, HUGGING_FACE_URL, "hf_token"),
        ({"OPENAI_API_KEY": "sk-other", "OPENAI_BASE_URL": LOCAL}, LOCAL, "sk-other"),
        ({"API_BASE_URL": LOCAL}, LOCAL, None),
        ({"API_BASE_URL": LOCAL, **BOTH}, LOCAL, "sk-openai"),
        ({"API_BASE_URL": f" {LOCAL}\n", "OPENAI_API_KEY": "", "HF_TOKEN": "hf_token\n"}, LOCAL, "hf_token"),
        ({"API_BASE_URL": HUGGING_FACE_URL, **BOTH}, HUGGING_FACE_URL, "hf_token"),
        ({"API_BASE_URL": HUGGING_FACE_URL, "OPENAI_API_KEY": "sk-openai"}, HUGGING_FACE_URL, None),
        ({"API_BASE_URL": OPENAI_URL, **BOTH}, OPENAI_URL, "sk-openai"),
        ({"API_BASE_URL": OPENAI_URL, "HF_TOKEN": "hf_token"}, OPENAI_URL, None),
        ({"API_BASE_URL": OPENAI_URL, "OPENAI_API_KEY": "hf_token"}, OPENAI_URL, None),
    ],
)
def test_a_key_never_goes_to_another_providers_host(environ, url, key):
    assert Endpoint.from_environment(environ) == Endpoint(url, key)


def test_given_settings_take_the_place_of_the_environments():
    assert Endpoint.from_environment(BOTH, base_url=LOCAL, api_key="judge") == Endpoint(LOCAL, "judge")
    assert Endpoint.from_environment(BOTH, base_url=OPENAI_URL) == Endpoint(OPENAI_URL, "sk-openai")


@pytest.mark.parametrize("environ", [{}, BOTH])
def test_a_key_of_an_unknown_provider_needs_its_url(environ):
    with pytest.raises(FatalAgentError, match="API_BASE_URL"):
        Endpoint.from_environment(environ, api_key="gsk-other")


@pytest.mark.parametrize("url", ["", "localhost:8080", "ftp://host", "http://", "http://host:port", "http://[::1"])
def test_a_missing_or_broken_url_is_named(url):
    with pytest.raises(FatalAgentError, match="API_BASE_URL"):
        Endpoint.from_environment({"API_BASE_URL": url})


def test_only_hugging_face_has_a_default_model():
    assert Endpoint(HUGGING_FACE_URL).default_model == "Qwen/Qwen2.5-72B-Instruct"
    assert Endpoint(LOCAL).default_model is None


def test_secrets_are_not_shown():
    endpoint = Endpoint("https://me:password1@models.invalid/v1/?token=query1", "sk-secret")
    assert repr(endpoint) == "Endpoint('https://models.invalid/v1')"
    assert endpoint.redact("sk-secret, password1") == "[key], [key]"
    with pytest.raises(FatalAgentError) as refusal:
        Endpoint(LOCAL, "sk-secret\nmore")
    assert "sk-secret" not in str(refusal.value)


def test_the_openai_package_adds_no_key_of_its_own(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-ambient")
    monkeypatch.setenv("OPENAI_ADMIN_KEY", "sk-ambient")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "Authorization: Bearer sk-ambient")
    with ModelEndpoint() as server, Endpoint(server.url).client(timeout=30) as client:
        client.chat.completions.create(model="m", messages=[])
    assert "sk-ambient" not in str(server.calls[0].headers)
