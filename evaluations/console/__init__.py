"""What the evaluation commands show in a terminal."""

from deskbench.old_modules import keep_old_module

keep_old_module(f"{__name__}.crew", f"{__name__}.worker_supervisor", Crew="WorkerSupervisor")
