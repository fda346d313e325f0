from typing import NamedTuple


class Caller(NamedTuple):
    user_id: int | None = None
    is_staff: bool = False
    origin: str = ""
    """The key, or else the address: whose latest episode a step with no id goes to."""
    is_worker: bool = False

    def may_play(self, owner_id: int | None, purpose: str) -> bool:
        if self.is_worker:
            return True
        if owner_id is None:
            return purpose == "practice"
        return owner_id == self.user_id and purpose != "evaluation"


WORKER = Caller(is_staff=True, is_worker=True)
"""The site's own workers, which alone play the episodes of runs and of verified entries."""
