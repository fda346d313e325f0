"""The plugin that `vf-eval deskbench-verifiers` loads. verifiers 0.4 finds plugins only among top-level packages."""

from deskbench.adapters.verifiers import IS_0_3

if IS_0_3:
    raise ImportError("This plugin is for verifiers 0.4. With 0.3, run `vf-eval deskbench.adapters.verifiers`.")

from deskbench.adapters._verifiers_0_4 import DeskEnvironment, DeskHarness, DeskTaskset

__all__ = ["DeskEnvironment", "DeskHarness", "DeskTaskset"]
