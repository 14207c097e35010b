"""Wargame rules as data. What this module exports is the whole public API; docs/python.md describes it."""

import importlib
from typing import TYPE_CHECKING

__all__ = ["Diagnostic", "Limits", "Rulebook", "RulesError", "Run", "Scenario", "Waiting", "load"]

if TYPE_CHECKING:
    from rulesdsl.api import Rulebook, Run, Scenario, Waiting, load
    from rulesdsl.base.diagnostics import Diagnostic, RulesError
    from rulesdsl.base.limits import Limits
else:

    def __getattr__(name: str) -> object:
        """The API is imported on first use, since every command and worker imports this package."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(importlib.import_module("rulesdsl.api"), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
