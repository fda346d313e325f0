"""What every agent offers, and the ways in which one can fail."""

from abc import ABC, abstractmethod
from typing import Any, NamedTuple

from deskbench.agents.tokens import Tokens
from deskbench.desk import Case, Desk, Json
from deskbench.errors import DeskbenchError


class AgentError(DeskbenchError):
    """The agent gave no move, so the episode has no score."""


class ProviderFailed(AgentError):
    """The model's provider failed, retries included. Other episodes may still succeed."""

    def __init__(self, *arguments: object, tokens: Tokens | None = None) -> None:
        """`tokens` were paid for replies that gave no move."""
        super().__init__(*arguments)
        self.tokens = tokens or Tokens()


class ProviderTimedOut(ProviderFailed):
    """The last try got no answer within the time limit."""


class ReplyCutOff(ProviderFailed):
    """The reply reached its token limit before any action."""


class ContentFiltered(ProviderFailed):
    """The provider's content filter refused the prompt, or stopped the reply."""


class AgentCrashed(AgentError):
    """The user's own callable raised, or returned something that is no action."""


class FatalAgentError(AgentError):
    """No episode can succeed, as with a wrong key or model name: stop the run."""


class Move(NamedTuple):
    action: Json
    """Already read by `Desk.read_action`."""
    usage: Json | None = None
    """`prompt_tokens` and `completion_tokens`, which are None if unknown. docs/agents.md lists what a model adds."""


class Player(ABC):
    """An agent within one episode."""

    def follow(self, case: Case) -> None:  # noqa: B027 (only a privileged baseline may look at it)
        """Called first, by whoever has the episode's case at hand."""

    @abstractmethod
    async def act(self, observation: Json) -> Move: ...

    @abstractmethod
    def recall(self, observation: Json, action: Json, usage: Json | None = None) -> None:
        """Remember a stored step of a resumed episode, without calling a model. `action` answered `observation`."""


class Agent(ABC):
    """Plays any number of episodes at once."""

    name: str

    def plays(self, desk: Desk[Any]) -> bool:
        return True

    def is_privileged(self, desk: Desk[Any]) -> bool:
        """Whether its players need `Player.follow`."""
        return False

    @abstractmethod
    def begin(self, desk: Desk[Any], seed: int = 0) -> Player:
        """`seed` is for the agent's own choices. It must not be the case's seed."""

    async def aclose(self) -> None:  # noqa: B027 (most agents hold nothing)
        """Releases connections and threads."""
