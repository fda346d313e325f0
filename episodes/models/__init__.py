from episodes.models.api_key import ApiKey
from episodes.models.episode import Episode
from episodes.models.grade import Grade
from episodes.models.persona import Persona
from episodes.models.play_allowance import PlayAllowance
from episodes.models.step import Step

__all__ = ["ApiKey", "Episode", "Grade", "Persona", "PlayAllowance", "Step"]
