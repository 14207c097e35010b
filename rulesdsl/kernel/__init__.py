"""Hexes, maps and the world that units and markers sit in. It knows no game and no syntax."""
