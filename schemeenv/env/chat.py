"""An observation as one turn of a chat with a model."""

import json

from deskbench.desk import Json


def whole_turn(observation: Json) -> str:
    return (
        f"{observation['notification']}\n"
        f"known_profile: {json.dumps(observation['known_profile'], ensure_ascii=False)}\n"
        f"missing_data: {json.dumps(observation['missing_data'])}"
    )


def new_part_of_turn(observation: Json) -> str:
    """For a task whose notifications state every fact. The circular that ends an opening also ends the instructions."""
    circular = observation["instructions"].rpartition("\n")[2]
    return observation["notification"].removesuffix(f" {circular}")
