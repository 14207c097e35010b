"""Picks the console that suits where rulesdsl is run."""

import os
import sys

from rulesdsl.cli.repl.console import Console, PlainConsole


def open_console() -> Console:
    if sys.stdin.isatty() and sys.stdout.isatty() and os.environ.get("TERM") != "dumb":
        from rulesdsl.cli.repl.line_editor import LineEditor  # slow to import

        return LineEditor()
    return PlainConsole()
