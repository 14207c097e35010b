"""Wargame rules as data. What this module exports is the whole public API; docs/python.md describes it."""

from rulesdsl.api import Rulebook, Run, Scenario, Waiting, load
from rulesdsl.base.diagnostics import Diagnostic, RulesError
from rulesdsl.base.limits import Limits

__all__ = ["Diagnostic", "Limits", "Rulebook", "RulesError", "Run", "Scenario", "Waiting", "load"]
