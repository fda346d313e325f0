from django.contrib import admin

from evaluations.admin.attempt import AttemptAdmin
from evaluations.admin.run import RunAdmin
from evaluations.models import Attempt, Run

admin.site.register(Attempt, AttemptAdmin)
admin.site.register(Run, RunAdmin)
