"""Follows a page of the docs as a reader would: it writes the files that the page gives, and runs its commands.

The words after a block's language, which a rendered page does not show, say what to do with it.

| block | what is done |
|---|---|
| any language, with `file=PATH` | It is added to the end of that file, after an empty line. |
| `diff file=PATH` | Its `-` lines are replaced by its `+` lines. |
| any that starts with `$ ` | Each `$ command` is run and must print what follows it. A line `…` stands for any lines. |
| `sh` | Each command is run. |
| any, with `from="COMMAND"` | Its lines must be among those that the command prints, in order. |
| `rules` | It is saved under its header's name, or given one. It must check, and its examples must pass. |
| `yaml`, `json`, `toml`, `po` | It is read; with `book=BOOK`, as a scenario of that rulebook. |
| `python`, `pycon` | It is run; the second as a doctest. |

A block that runs commands may have `typed=a,b`, the lines of their input, and `status=1`, the exit status of the last
one, or `status=0,1,0` for each. Otherwise that must be 0, or 1 for `rulesdsl diff`, which is shown with a difference.
"""

import doctest
import http.client
import io
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

import attrs
import click
from babel.messages.pofile import read_po
from markdown_it import MarkdownIt

from rulesdsl.base.source import Source
from rulesdsl.cli.main import cli as commands
from rulesdsl.formats.scenario import read_scenario
from rulesdsl.formats.yaml_tree import read_outline
from rulesdsl.project.files import DISK
from rulesdsl.project.project import Project
from rulesdsl.project.scenarios import linked
from tests.workbench import ROOT, Server

DOCS = ROOT / "docs"

# All that a page may give to a real shell. Nothing here installs anything, or reaches another machine.
_HARMLESS = re.compile(r"(rulesdsl (?!serve)|git (config|difftool) |python -c |(mkdir|cp|printf|test) )")
_CONTINUED = re.compile(r" *\\\n *")
_JOINTS = ("|", "||", "&&", ";", "&")
_OPERATORS = (*_JOINTS, "<", ">", ">>")


@attrs.frozen
class Block:
    place: str  # `page.md:line`
    language: str
    options: dict
    text: str

    @property
    def is_transcript(self):
        return self.text.startswith("$ ")

    def commands(self):
        """Each command, with the output that is shown for it, or None."""
        if self.is_transcript:
            for part in re.split(r"^\$ ", self.text, flags=re.MULTILINE)[1:]:
                command, shown = re.split(r"(?<!\\)\n", part, maxsplit=1)
                yield _CONTINUED.sub(" ", command), shown
        elif self.language in ("sh", "bash"):
            text = _CONTINUED.sub(" ", self.text)
            lines = re.findall(r"""(?:"[^"]*"|'[^']*'|[^\n"'#])*(?:#.*)?""", text)  # quotes may span lines
            yield from ((line, None) for line in lines if words_of(line))


def tokens_of(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def blocks_of(page):
    for token in tokens_of(page):
        if token.type in ("fence", "code_block"):
            language, *words = shlex.split(token.info) or [""]
            options = {name: value for word in words for name, _, value in [word.partition("=")]}
            yield Block(f"{page.name}:{token.map[0] + 1}", language, options, token.content)


def words_of(command):
    return shlex.split(command, comments=True)


def parts_of(command):
    """The words of each program in a line of shell."""
    parts = [[]]
    for word in words_of(command):
        parts[-1].append(word) if word not in _JOINTS else parts.append([])
    return parts


def shows(printed, shown):
    """Whether some output is what a page shows, but for spaces at the ends of lines."""
    lines = (
        "(?:.*\n)*?" if line.strip() == "…" else re.escape(line.rstrip()) + "\n"
        for line in shown.strip("\n").splitlines()
    )
    return bool(
        re.fullmatch("".join(lines), "".join(f"{line.rstrip()}\n" for line in printed.strip("\n").splitlines()))
    )


def quotes(printed, shown):
    """Whether the lines shown are among those printed, in order, however they are indented."""
    rest = (line.strip() for line in printed.splitlines())
    return all(line.strip() in rest for line in shown.splitlines() if line.strip())


def flags_of(command):
    return {
        flag for each in command.params if isinstance(each, click.Option) for flag in each.opts + each.secondary_opts
    }


def unknown_words(command):
    """The subcommands and flags that a line gives to `rulesdsl`, but that it does not have."""
    unknown = []
    for program, *words in filter(None, parts_of(command)):
        found = commands if Path(program).name == "rulesdsl" else None
        while isinstance(found, click.Group) and words and re.fullmatch(r"[a-z]+", words[0]):
            name = words.pop(0)
            found = found.get_command(click.Context(found), name)
            unknown += [name] * (found is None)
        flags = [word.partition("=")[0] for word in words if found and re.match(r"--[a-z]|-[a-z]$", word)]
        unknown += [flag for flag in flags if flag not in {"--help", *flags_of(found)}]
    return unknown


@attrs.frozen
class Reader:
    """Works in the current folder. `cli` is the fixture."""

    cli: object
    excuses: tuple = ()  # patterns for the commands and blocks that are not to be run
    chores: dict = attrs.Factory(dict)  # what the reader does by hand before the command that starts so
    printed: dict = attrs.Factory(dict)  # by a command's words and input, so that `from` need not run it again

    def follow(self, page):
        for block in blocks_of(page):
            self.take(block)

    def take(self, block):
        __tracebackhide__ = True
        options = block.options
        if "from" in options:
            heard = self.printed.get((*words_of(options["from"]), options.get("typed")))
            printed = heard or self._execute(options["from"], block)[1]
            assert quotes(printed, block.text), f"{block.place}: it printed\n{printed}"
        if "file" in options:
            _write(block)
        elif any(block.commands()):
            self._run(block)
        elif block.language == "rules":
            self._check(block)
        elif block.language in _READERS:
            _READERS[block.language](block)
        else:
            assert "from" in options or self._is_excused(block.text), f"{block.place}: nothing tries this block"

    def _is_excused(self, text):
        return any(re.search(pattern, text) for pattern in self.excuses)

    def _run(self, block):
        lines = list(block.commands())
        given = [int(each) for each in block.options.get("status", "").split(",") if each]
        for (command, shown), due in zip(lines, [None] * (len(lines) - len(given)) + given, strict=True):
            assert unknown_words(command) == [], f"{block.place}: `{command}`"
            if self._is_excused(command):
                continue
            if due is None:
                due = int(parts_of(command)[-1][:2] == ["rulesdsl", "diff"])
            status, printed = self._execute(command, block)
            self.printed[*words_of(command), block.options.get("typed")] = printed
            assert status == due, f"{block.place}: `{command}` gave status {status}, and\n{printed}"
            assert shown is None or shows(printed, shown), f"{block.place}: `{command}` printed\n{printed}"

    def _execute(self, command, block):
        for start, chore in self.chores.items():
            if command.startswith(start):
                chore()
        program, *arguments = words = words_of(command)
        if program != "rulesdsl" or not set(words).isdisjoint(_OPERATORS):
            harmless = all(_HARMLESS.match(" ".join(part)) for part in parts_of(command))
            assert harmless, f"{block.place}: `{command}` is neither run nor excused"
            return _in_a_shell(command)
        if arguments[0] == "serve":
            return _serve(arguments[1:])
        done = self.cli(*arguments, typed=block.options["typed"].split(",") if "typed" in block.options else ())
        return done.status, done.out + done.err

    def _check(self, block):
        header = re.search(r"^(?:rulebook|library) (\w+)", block.text, re.MULTILINE)
        path = Path(f"{header[1] if header else 'sample'}.rules")
        path.write_text(block.text if header else f"rulebook sample\n{block.text}", encoding="utf-8")
        assert self.cli("check", path, "--json").json["errors"] == [], block.place
        if examples := len(re.findall(r"^example ", block.text, re.MULTILINE)):
            tested = self.cli("test", path, "--json").json
            assert tested["failures"] == [] and tested["passed"] >= examples, block.place


def _write(block):
    path = Path(block.options["file"])
    before = path.read_text(encoding="utf-8") if path.exists() else ""
    if block.language == "diff":
        lines = block.text.splitlines(keepends=True)
        old, new = ("".join(line[1:] for line in lines if line[0] != other) for other in "+-")
        assert before.count(old) == 1, f"{block.place}: this does not fit {path}"
        path.write_text(before.replace(old, new), encoding="utf-8")
    else:
        path.write_text(before + "\n" * bool(before) + block.text, encoding="utf-8")


def _in_a_shell(command):
    """`rulesdsl` and `python` are those under test, however they were installed."""
    with tempfile.TemporaryDirectory() as folder:
        for name, module in (("python", ""), ("rulesdsl", "-m rulesdsl")):
            Path(folder, name).write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} {module} "$@"\n')
            Path(folder, name).chmod(0o755)
        done = subprocess.run(
            ["bash", "-o", "pipefail", "-c", command],
            env={**os.environ, "PATH": folder + os.pathsep + os.environ["PATH"], "PYTHONPATH": str(ROOT)},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            check=False,
        )
    # Git hides its difftool's status, so a failure there shows only in what is printed.
    return done.returncode or 2 * ("error:" in done.stderr), done.stdout + done.stderr


def _serve(arguments):
    """On a free port of this machine. It has worked if it gives its page."""
    assert not any(word.startswith("--host") for word in arguments), "a test listens on the loopback address only"
    server = Server(Path.cwd(), *arguments, "--port", "0", "--no-open")
    connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=60)
    try:
        token = server.address.partition("?token=")[2]
        connection.request("GET", "/", headers={"Cookie": f"rulesdsl_{server.port}={token}"})
        status = connection.getresponse().status
    finally:
        connection.close()
        printed = server.stop()
    return 2 * (status != 200), printed


def _read_yaml(block):
    source = Source(block.place, block.text)
    if "book" in block.options:
        read_scenario(linked(DISK, source), Project(block.options["book"]).schema)
    else:
        read_outline(source)


def _run_session(block):
    session, report = doctest.DocTestParser().get_doctest(block.text, {}, block.place, None, 0), []
    failed, attempted = doctest.DocTestRunner(verbose=False).run(session, out=report.append)
    assert failed == 0 < attempted, "".join(report)


_READERS = {
    "po": lambda block: read_po(io.StringIO(block.text), abort_invalid=True),
    "yaml": _read_yaml,
    "json": lambda block: json.loads(block.text),
    "toml": lambda block: tomllib.loads(block.text),
    "python": lambda block: exec(compile(block.text, block.place, "exec"), {}),
    "pycon": _run_session,
}
