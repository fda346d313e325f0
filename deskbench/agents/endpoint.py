"""An OpenAI-compatible endpoint: where it is, which key it may see, and what its failures mean."""

import asyncio
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import parse_qsl, urlsplit

from deskbench.agents.base import FatalAgentError
from deskbench.agents.complaints import Complaint
from deskbench.agents.headers import blank_out, check_headers, secrets_in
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
_SHORTEST_SECRET_IN_A_REPLY = 16  # A shorter header value may be a word or a date that the answer needs.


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
    filtered: bool = False
    """A content filter refused this request."""
    complaint: Complaint | None = None


@dataclass(frozen=True, repr=False)
class Endpoint:
    base_url: str
    api_key: str | None = None
    headers: Mapping[str, str] = field(default_factory=dict, hash=False)
    other_secrets: tuple[str, ...] = field(default=(), compare=False)
    """More that must be blanked out of what the provider says."""

    def __post_init__(self) -> None:
        check_headers(self.headers)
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
        key, parts = self.api_key or _NO_KEY, urlsplit(self.base_url)
        own = {"Authorization" if name.lower() == "authorization" else name: v for name, v in self.headers.items()}
        return {
            # The package would add the route to the end of the query.
            "base_url": parts._replace(query="", fragment="").geturl(),
            "default_query": dict(parse_qsl(parts.query, keep_blank_values=True)),
            "api_key": key,
            "default_headers": {"Authorization": f"Bearer {key}", **own},  # outranks OPENAI_CUSTOM_HEADERS
            "timeout": timeout,
            "max_retries": 0,
        }

    @cached_property
    def _secrets(self) -> list[str]:
        return [*secrets_in(self.base_url, self.headers), *self.other_secrets]

    def redact(self, text: str) -> str:
        """Providers do quote a wrong key back."""
        return blank_out(text, [self.api_key, *self._secrets])

    def redact_reply(self, text: str) -> str:
        """For text that is going to be played."""
        key = self.api_key if self.api_key and not self.api_key.isalpha() else None
        return blank_out(blank_out(text, [key]), [self.api_key, *self._secrets], _SHORTEST_SECRET_IN_A_REPLY)

    def classify(self, error: Exception) -> Failure:
        """The meaning of an exception from the `openai` package, or of a timeout."""
        from openai import APIStatusError, APITimeoutError

        if not isinstance(error, APIStatusError):
            if isinstance(error, APITimeoutError | TimeoutError | asyncio.TimeoutError):
                return Failure(f"{self.public_url} timed out.", retryable=True, timed_out=True)
            cause = error.__cause__ or error
            detail = self.excerpt(str(cause) or type(cause).__name__)
            return Failure(f"The connection to {self.public_url} failed: {detail}", retryable=True)
        status, complaint = error.status_code, Complaint(error.body)
        message = f"{self.public_url} answered HTTP {status}: {self.excerpt(complaint.message)}".rstrip(": ")
        failure = Failure(message, status=status, named_fields=complaint.named_fields, complaint=complaint)
        if status in (402, 408, 409, 425, 429) or status >= 500:
            wait = read_retry_after(error.response.headers) or complaint.retry_after
            no_credit = status == 402 or complaint.is_out_of_credit
            return failure._replace(retryable=True, retry_after=wait, out_of_credit=no_credit)
        if status in (400, 403, 451) and complaint.is_moderation:
            return Failure(f"A content filter refused the prompt. {message}", status=status, filtered=True)
        if status in (401, 403) or complaint.is_wrong_key:
            return Failure(f"The API key is wrong or missing. {message}", fatal=True, status=status)
        if status in (404, 405) or complaint.is_wrong_model:
            meaning = "" if "tools" in failure.named_fields else "The model name or the endpoint's URL is wrong. "
            return failure._replace(message=meaning + message, fatal=True)
        return failure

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
