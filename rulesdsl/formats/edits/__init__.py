"""Reads a scenario and its charts as facts that can be changed one by one, and writes changes into their files."""
