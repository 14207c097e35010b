"""Renderers: flowchart diagrams, player aids, diff reports, maps, and odds as text, CSV and SVG."""
