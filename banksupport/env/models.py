"""The bank desk's public types."""

from typing import Any

from pydantic import BaseModel, Field, create_model

from banksupport.env.tasks import MAX_REPLY_LENGTH


class BankSupportAction(BaseModel):
    """What the agent says to the caller."""

    agent_response: str = Field(
        description=f"Your reply to the caller. One over {MAX_REPLY_LENGTH:,} characters uses the turn and earns "
        "nothing."
    )


class BankSupportObservation(BaseModel):
    """What the agent hears and sees."""

    task_id: str
    turn: int = Field(description="The number of the reply to come, from 1.")
    customer_message: str = Field(description="What the customer has just said.")
    conversation_history: list[dict[str, str]] = Field(description="The call so far, as `role` and `content`.")
    account_context: dict[str, Any] = Field(
        description="The agent's screen: `account_type`, `join_date`, `card_last4`, `balance`, `credit_score`, "
        "`recent_transactions` and `identity_check` (`none`, `passed` or `failed`)."
    )
    compliance_flags: list[str] = Field(description="The rules broken so far.")
    done: bool = False
    reward: float | None = None
    instructions: str = Field(description="The role, the conduct rules and this case's policy.")
    metadata: dict[str, Any] = Field(default_factory=dict)


class BankSupportState(BaseModel):
    """How far a call has got."""

    episode_id: str | None = None
    step_count: int = 0
    task_id: str
    scenario: dict[str, Any] | None = Field(None, description="The ground truth; null while the episode is open.")
    identity_verified: bool = Field(description="The identity check has passed.")
    issue_identified: bool = Field(
        description="The caller has said what they want; for a dispute, the charge is named."
    )
    required_info_collected: list[str] | bool = Field(description="A list of names. In version 1, true or false.")
    compliance_violations: list[str]


def state_model_with(collected: Any, description: str) -> type[BankSupportState]:
    """The state of one version, whose schema gives `required_info_collected` that version's type."""
    return create_model(
        BankSupportState.__name__,
        __base__=BankSupportState,
        __doc__=BankSupportState.__doc__,
        required_info_collected=(collected, Field(description=description)),
    )
