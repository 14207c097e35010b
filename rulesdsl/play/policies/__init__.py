"""Answers that nobody types: given beforehand, or picked at random."""
