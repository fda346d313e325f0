"""The desk's public shapes."""

from typing import Any

from pydantic import BaseModel, Field


class SchemeAction(BaseModel):
    """One step at the counter. An invented action type or value is an invalid step, not an error."""

    action_type: str = Field(
        description="`ask_question`, `request_document`, `approve_scheme`, `reject_applicant` or `escalate`."
    )
    value: Any = Field(default=None, description="A field, a document, a scheme or a reason, as text.")


class SchemeObservation(BaseModel):
    known_profile: dict[str, str] = Field(description="What the applicant has said so far.")
    missing_data: list[str] = Field(description="Fields that are not known yet.")
    notification: str = Field(description="What came of the last action, or the opening.")
    is_terminated: bool = False
    grader_score: float | None = Field(default=None, description="From 0 to 1 once the episode is over.")
    instructions: str = Field(default="", description="The role, the actions and this case's whole rulebook.")
    metadata: dict[str, Any] = Field(default_factory=dict)


class SchemeState(BaseModel):
    episode_id: str | None = None
    step_count: int = 0
    task_id: str
    task_version: int
    known_profile: dict[str, str]
    missing_data: list[str]
    documents_requested: list[str]
    noise_queries: int = Field(description="From version 2 of `walk_in`, only the invalid steps until the end.")
    redundant_queries: int
    is_terminated: bool
    grader_score: float | None = None
    persona: dict[str, Any] | None = Field(default=None, description="Null while the episode is open.")
