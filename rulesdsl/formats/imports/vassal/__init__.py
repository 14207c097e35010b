"""Turns a VASSAL module into maps, a counter mix and scenarios. It reads data, and runs nothing that a module holds."""
