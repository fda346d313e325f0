"""An OpenAI-compatible endpoint: where it is, which key it may see, and what its failures mean."""

import asyncio
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import unquote, urlsplit

from deskbench.agents.base import FatalAgentError
from deskbench.client.backoff import read_retry_after
from deskbench.client.urls import is_http_url, public_url
from deskbench.wire import clean_text

if TYPE_CHECKING:
    from openai import AsyncOpenAI, OpenAI

HUGGING_FACE_URL = "https://router.huggingface.co/v1"
HUGGING_FACE_MODEL = "Qwen/Qwen2.5-72B-Instruct"
OPENAI_URL = "https://api.openai.com/v1"

_HUGGING_FACE_HOST = urlsplit(HUGGING_FACE_URL).hostname
_OPENAI_HOST = urlsplit(OPENAI_URL).hostname
_NO_KEY = "none"  # Given nothing, the `openai` package would read OPENAI_API_KEY by itself.
_SHORTEST_SECRET = 6  # Blanking out a placeholder such as "x" would garble every message.
_WRONG_MODEL = re.compile(
    r"model_not_(found|supported)|(invalid|unknown|no such|not a valid) model"
    r"|model\b.{0,120}(not found|does not exist|not supported by any provider)",
    re.IGNORECASE,
)
_WRONG_KEY = re.compile(r"(invalid|incorrect|valid).api.key|api.key.(not.valid|invalid)", re.IGNORECASE)
# Compatible providers share no error codes for these, so their own words are read: here, and nowhere else.
_NO_CREDIT = re.compile(r"insufficient_quota|billing|credit", re.IGNORECASE)
_WORDS_FOR_FIELD = {
    "temperature": ("temperature",),
    "response_format": ("response_format", "schema", "grammar", "structured"),
    "max_completion_tokens": ("max_completion_tokens",),
}


class Failure(NamedTuple):
    """Why a call failed. One that is neither retryable nor fatal concerns that request alone."""

    message: str
    """On one line, bounded, and free of the key."""
    retryable: bool = False
    fatal: bool = False
    """A wrong key, model or URL: every other call will fail too."""
    status: int | None = None
    retry_after: float | None = None
    timed_out: bool = False
    """No answer came within our own time limit."""
    out_of_credit: bool = False
    named_fields: frozenset[str] = frozenset()
    """The optional request fields that the provider's complaint names."""


@dataclass(frozen=True, repr=False)
class Endpoint:
    base_url: str
    api_key: str | None = None

    def __post_init__(self) -> None:
        if not is_http_url(self.base_url):
            raise FatalAgentError("The model endpoint (API_BASE_URL) must be a URL such as http://localhost:8080/v1.")
        if self.api_key and not re.fullmatch(r"[!-~]+", self.api_key):
            raise FatalAgentError("The model endpoint's key holds a space or a character that no key has.")

    def __repr__(self) -> str:
        return f"Endpoint({self.public_url!r})"

    @classmethod
    def from_environment(
        cls, environ: Mapping[str, str] = os.environ, *, base_url: str | None = None, api_key: str | None = None
    ) -> "Endpoint":
        """`base_url` and `api_key` take the place of the environment's. Raises `FatalAgentError` if none is named."""
        openai_key, hf_token = environ.get("OPENAI_API_KEY", "").strip(), environ.get("HF_TOKEN", "").strip()
        api_key = (api_key or "").strip()
        url = (base_url or "").strip() or environ.get("API_BASE_URL", "").strip()
        if not url:
            if (api_key or openai_key).startswith("hf_") or (hf_token and not api_key):
                url = HUGGING_FACE_URL
            elif openai_key and api_key in ("", openai_key):
                url = environ.get("OPENAI_BASE_URL", "").strip() or OPENAI_URL
            else:
                raise FatalAgentError("No model endpoint: set API_BASE_URL, or HF_TOKEN, or OPENAI_API_KEY.")
        return cls(url, api_key or _key_for(url, openai_key, hf_token) or None)

    @property
    def public_url(self) -> str:
        """Safe to store and show."""
        return public_url(self.base_url)

    @property
    def default_model(self) -> str | None:
        return HUGGING_FACE_MODEL if _host(self.base_url) == _HUGGING_FACE_HOST else None

    def async_client(self, timeout: float) -> "AsyncOpenAI":
        """The client never retries: that is for the caller, by `classify`."""
        from openai import AsyncOpenAI

        return AsyncOpenAI(**self._client_settings(timeout))

    def client(self, timeout: float) -> "OpenAI":
        from openai import OpenAI

        return OpenAI(**self._client_settings(timeout))

    def _client_settings(self, timeout: float) -> dict[str, Any]:
        key = self.api_key or _NO_KEY
        return {
            "base_url": self.base_url,
            "api_key": key,
            "default_headers": {"Authorization": f"Bearer {key}"},  # outranks OPENAI_CUSTOM_HEADERS
            "timeout": timeout,
            "max_retries": 0,
        }

    def redact(self, text: str) -> str:
        """Providers do quote a wrong key back."""
        for secret in (self.api_key, unquote(urlsplit(self.base_url).password or "")):
            if secret and len(secret) >= _SHORTEST_SECRET:
                text = text.replace(secret, "[key]")
        return text

    def classify(self, error: Exception) -> Failure:
        """The meaning of an exception from the `openai` package, or of a timeout."""
        from openai import APIStatusError, APITimeoutError

        if not isinstance(error, APIStatusError):
            if isinstance(error, APITimeoutError | TimeoutError | asyncio.TimeoutError):
                return Failure(f"{self.public_url} timed out.", retryable=True, timed_out=True)
            cause = error.__cause__ or error
            detail = self.excerpt(str(cause) or type(cause).__name__)
            return Failure(f"The connection to {self.public_url} failed: {detail}", retryable=True)
        status, body = error.status_code, error.body
        detail = self.excerpt(str(body.get("message") or body) if isinstance(body, dict) else str(body or ""))
        message = f"{self.public_url} answered HTTP {status}: {detail}".rstrip(": ")
        complaint = f"{error.code} {error.param} {detail}".lower()
        named = frozenset(
            field for field, words in _WORDS_FOR_FIELD.items() if any(word in complaint for word in words)
        )
        if status in (402, 408, 409, 425, 429) or status >= 500:
            return Failure(
                message,
                retryable=True,
                status=status,
                retry_after=read_retry_after(error.response.headers),
                out_of_credit=bool(_NO_CREDIT.search(complaint)),
                named_fields=named,
            )
        if status in (401, 403) or _WRONG_KEY.search(detail):
            return Failure(f"The API key is wrong or missing. {message}", fatal=True, status=status)
        if status in (404, 405) or _WRONG_MODEL.search(complaint):
            return Failure(f"The model name or the endpoint's URL is wrong. {message}", fatal=True, status=status)
        return Failure(message, status=status, named_fields=named)

    def excerpt(self, text: str) -> str:
        """The provider's words as a message may quote them."""
        words = " ".join(clean_text(self.redact(text)[:2000]).split())
        return "".join(character for character in words[:300] if character.isprintable())


def _host(url: str) -> str | None:
    return (urlsplit(url).hostname or "").rstrip(".") if is_http_url(url) else None


def _key_for(url: str, openai_key: str, hf_token: str) -> str:
    # OPENAI_API_KEY often holds a Hugging Face token, which its prefix gives away.
    misfiled = openai_key.startswith("hf_")
    if _host(url) == _HUGGING_FACE_HOST:
        return hf_token or (openai_key if misfiled else "")
    if _host(url) == _OPENAI_HOST:
        return "" if misfiled else openai_key
    return openai_key or hf_token
