"""Flowchart diagrams: the control-flow graph, its layered layout, and output as SVG, Mermaid and DOT."""
