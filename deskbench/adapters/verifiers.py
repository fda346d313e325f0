"""Any task as a verifiers environment. Version 0.4 has none of 0.3's classes, so each has a module of its own."""

from deskbench.adapters._extras import needs

with needs("verifiers", "verifiers"):
    import verifiers

IS_0_3 = hasattr(verifiers, "MultiTurnEnv")

if IS_0_3:
    from deskbench.adapters._verifiers_0_3 import DeskEnvironment, load_environment
    from deskbench.adapters._verifiers_0_3 import score as score
else:
    from deskbench.adapters._verifiers_0_4 import DeskEnvironment, load_environment  # type: ignore[assignment, unused-ignore]

__all__ = ["DeskEnvironment", "load_environment"]
