"""Flowcharts as diagrams: what they hold, where a run has been in them, and how they are drawn."""
