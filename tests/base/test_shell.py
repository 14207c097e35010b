import json
import re
import subprocess
import sys

import pytest

from rulesdsl.base import shell

AWKWARD = [
    *("plain", "", "two words", "attackers=[able,baker]", "a != b", "it's", 'name="Big Red"', "“curly”", "~41", "a~b"),
    *("%PATH%", "$HOME", "`x`", "a&b|c>d", "!x!", "(a)", "@a", "-x.y", "--", "--escaped", "é中", "a\nb", "\x1b[2J"),
    *("C:\\My Games\\", "gts+D:\\house.rules", "*.rules", "a;b", "#"),
]


@pytest.fixture
def windows(monkeypatch):
    monkeypatch.setattr(shell, "WINDOWS", True)


@pytest.mark.skipif(sys.platform == "win32", reason="needs sh")
def test_sh_hands_over_every_word_as_it_was():
    lines = [shell.command_line("run", word) for word in AWKWARD]
    script = 'rulesdsl() { printf "%s\\0" "$@"; echo; }\n' + "\n".join(lines)
    printed = subprocess.run(["sh", "-c", script], capture_output=True, check=True).stdout.decode()
    received = [shell.unescaped(line.split("\0")[:-1]) for line in printed.splitlines()]
    assert received == [["run", word] for word in AWKWARD]


def test_windows_gets_double_quotes(windows):
    line = shell.command_line("odds", "gts+D:\\house.rules", "units=[a,b]", "a.hex=0304", "--of", "a != b")
    assert line == 'rulesdsl odds "gts+D:\\house.rules" "units=[a,b]" a.hex=0304 --of "a != b"'


def test_what_cmd_and_powershell_would_change_is_escaped(windows):
    assert shell.command_line("run", 'name="5%"', "") == 'rulesdsl --escaped run "name=~225~25~22" "~"'


@pytest.mark.parametrize("word", AWKWARD)
def test_a_windows_line_holds_nothing_that_either_shell_reads(windows, word):
    line = shell.command_line("run", word)
    assert line.isprintable() and not re.search(r'[%$`“”]|\\"|""|![^=]', line)
    assert re.fullmatch(r"[\w ./:=+-]*", re.sub(r'"[^"]+"', "", line), re.ASCII)
    received = [each.strip('"') for each in re.findall(r'"[^"]*"|\S+', line)]
    assert shell.unescaped(received[1:]) == ["run", word]


def test_the_command_reads_escaped_words(cli):
    outcome = cli("--escaped", "eval", "duel.rules", "~22100~25~22", "--json")
    assert json.loads(outcome.out)["value"] == "100%"
