"""Reads and checks tables and charts."""
