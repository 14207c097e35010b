"""The stepper through a real terminal."""

import os
import re
import select
import subprocess
import sys

import pytest

from tests.conftest import EXAMPLES

pty = pytest.importorskip("pty")

PATIENCE = 120  # seconds; it only keeps a broken build from hanging
COLOUR = re.compile(r"\x1b\[(?:\d+;)*3[1-6]m")


class Sitting:
    def __init__(self, arguments, term):
        self.ours, theirs = pty.openpty()
        environment = {**os.environ, "TERM": term, "PROMPT_TOOLKIT_NO_CPR": "1", "PYTHONPATH": str(EXAMPLES.parent)}
        environment.pop("NO_COLOR", None)
        command = [sys.executable, "-m", "rulesdsl", "step", "fire_results.rules", *arguments]
        streams = {"stdin": theirs, "stdout": theirs, "stderr": theirs}
        self.process = subprocess.Popen(command, cwd=EXAMPLES, env=environment, start_new_session=True, **streams)
        os.close(theirs)
        self.seen, self.unread = "", b""

    def expect(self, *texts):
        for text in map(str.encode, texts):
            while text not in self.unread:
                assert select.select([self.ours], [], [], PATIENCE)[0], (text, self.unread)
                self.unread += os.read(self.ours, 4096)
            before, _, self.unread = self.unread.partition(text)
            self.seen += (before + text).decode()

    def press(self, keys):
        os.write(self.ours, keys.encode())


@pytest.fixture
def sit():
    sittings = []

    def start(*arguments, term="xterm"):
        sittings.append(Sitting(arguments, term))
        return sittings[-1]

    yield start
    for sitting in sittings:
        sitting.process.kill()
        sitting.process.wait()
        os.close(sitting.ours)


@pytest.mark.parametrize(("flags", "coloured"), [((), True), (("--no-color",), False)])
def test_a_person_is_offered_defaults_and_completions(sit, flags, coloured):
    player = sit("suffer", "hit=1", *flags)
    player.expect("Enter for next")
    player.press("cont\t")
    player.expect("inue")
    player.press("\r")
    player.expect("steps?", "Enter for 2")
    player.press("\r")
    player.expect("On the table", "Enter to leave")
    player.press("\x04")
    assert player.process.wait(PATIENCE) == 0
    assert bool(COLOUR.search(player.seen)) == coloured


def test_a_dumb_terminal_is_sent_no_escapes(sit):
    player = sit("suffer", term="dumb")
    for prompt, keys in [("Which result?", "E\n"), ("Enter for next", "c\n"), ("Enter to leave", "\n")]:
        player.expect(prompt)
        player.press(keys)
    assert player.process.wait(PATIENCE) == 0
    assert "On the table" in player.seen and "\x1b" not in player.seen


def test_a_person_is_asked_before_a_roll_for_what_it_needs(sit):
    player = sit("tq_check", term="dumb")
    player.expect("Enter for next")
    player.press("c\n")
    player.expect("in command?")
    player.press("no\n")
    player.expect("(0 to 9)")
    assert "Roll d10" not in player.seen
    player.press("6\n")
    player.expect("needs 5 or less", "0–5", "6–9", "Roll d10")
