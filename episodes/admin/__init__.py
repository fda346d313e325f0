from django.contrib import admin

from episodes.admin.episode import EpisodeAdmin
from episodes.admin.records import ApiKeyAdmin, GradeAdmin, ImportedPersonaAdmin
from episodes.models import ApiKey, Episode, Grade, Persona

admin.site.register(ApiKey, ApiKeyAdmin)
admin.site.register(Episode, EpisodeAdmin)
admin.site.register(Grade, GradeAdmin)
admin.site.register(Persona, ImportedPersonaAdmin)
