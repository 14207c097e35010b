"""The progress bar shows only on a terminal, and leaves nothing behind."""

import io

import pytest

from rulesdsl.cli.progress import progress_bar


class Terminal(io.StringIO):
    def isatty(self):
        return True


def test_a_terminal_sees_the_count_and_the_bar_is_erased_even_on_ctrl_c(monkeypatch):
    monkeypatch.setattr("sys.stderr", screen := Terminal())
    with pytest.raises(KeyboardInterrupt), progress_bar("playing", 10) as advance:
        advance()
        advance(3)
        raise KeyboardInterrupt
    last = screen.getvalue().rpartition("\r")[2]
    assert "playing" in last and "4/10" in last and last.endswith("\n\x1b[A\x1b[2K")


def test_a_pipe_sees_nothing(capsys):
    with progress_bar("playing", 10) as advance:
        advance(10)
    assert capsys.readouterr() == ("", "")
