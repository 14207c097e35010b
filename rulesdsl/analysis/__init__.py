"""Analyses of a rulebook: examples and coverage, fuzzing, exact odds, Monte Carlo simulation and semantic diff."""
