"""The observation and state of an expert task, for `/schema`."""

from typing import Any

from pydantic import BaseModel, Field


class ToolObservation(BaseModel):
    task_id: str
    tool: str | None = Field(description="The tool that was called. Null in the opening.")
    result: str = Field(description="The opening, or the tool's reply.")
    error: bool = Field(description="Whether the call could not be carried out. It still used a step.")
    steps_left: int
    done: bool
    reward: float
    instructions: str = Field(description="The same for every case of the task.")
    metadata: dict[str, Any] = Field(description="The task, level and language. At the end, also the grade.")


class ToolState(BaseModel):
    level: int
    language: str
    records: list[str] = Field(description="What has been written so far.")
    persona: dict[str, Any] | None = Field(description="The case's facts, once they may be revealed.")
