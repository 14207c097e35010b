"""Records release 1: `python -m tests.release_1.record CHECKOUT`, where CHECKOUT is a checkout of commit 1828989."""

import contextlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.release_1 import likeness
from tests.release_1.workspace import DEMOS, FROZEN, RECORDED, frozen_books, lay_out


def record(checkout):
    sys.path.insert(0, str(checkout))
    os.environ["PYTHONPATH"] = str(checkout)
    import rulesdsl

    assert Path(rulesdsl.__file__).is_relative_to(checkout), "another rulesdsl was imported"
    for folder in FROZEN, RECORDED:
        shutil.rmtree(folder, ignore_errors=True)
    for name in "rulebooks", "examples":
        shutil.copytree(checkout / name, FROZEN / name, ignore=shutil.ignore_patterns("*.md"))
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        os.environ["RULESDSL_CACHE"] = str(Path(scratch, "cache"))
        _saves()
        _references()
        _write("flags", dict(_flags()))
        lay_out(Path(scratch))
        _observations()


def _run(arguments, typed=()):
    command = [sys.executable, "-P", "-m", "rulesdsl", *arguments]
    pipe = "".join(f"{line}\n" for line in typed)
    done = subprocess.run(command, input=pipe, capture_output=True, encoding="utf-8", check=False)
    return done.returncode, done.stdout


def _write(name, entries):
    """An entry a line, so that a change to one shows as that."""
    lines = (f"{json.dumps(key)}: {json.dumps(value, ensure_ascii=False)}" for key, value in entries.items())
    (RECORDED / f"{name}.json").write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")


def _saves():
    """They are played on the bundled rulebooks, as a user's are. In the unfinished ones a person takes a move back."""
    from tests.release_1.commands import answers_in  # it lists the frozen files

    (RECORDED / "saves").mkdir(parents=True)
    for demo, (first, second) in DEMOS.items():
        line = ["play", demo, "--bot", f"{second}=random", "--seed", "3", "--save"]
        finished, unfinished = (str(RECORDED / "saves" / f"{demo}_{name}.jsonl") for name in ("finished", "unfinished"))
        assert _run([*line, finished, "--bot", f"{first}=random"])[0] == 0
        answers = answers_in(finished, first)
        assert _run([*line, unfinished], [*answers[: len(answers) * 2 // 3], "undo", "yes", "quit"])[0] == 0


def _references():
    """A declaration is written once, under the list of the rulebooks on which it checks."""
    from tests.release_1.references import layers_on

    books = {}
    for book in frozen_books():
        for layer, declarations in layers_on(book).items():
            for declaration in declarations:
                books.setdefault(layer, {}).setdefault(declaration, []).append(book)
    for layer, declarations in books.items():
        groups = {}
        for declaration, names in declarations.items():
            groups.setdefault(" ".join(names), []).append(declaration)
        text = "".join(f"# on {names}\n" + "\n".join(group) + "\n" for names, group in groups.items())
        (RECORDED / f"{layer}.txt").write_text(text, "utf-8")


def _flags(command=None, path=()):
    """For each command, its flags and whether each takes a value."""
    import click

    from rulesdsl.cli.main import cli

    command = command or cli
    if isinstance(command, click.Group):
        for name in command.list_commands(None):
            yield from _flags(command.get_command(None, name), (*path, name))
        return
    options = [each for each in command.params if isinstance(each, click.Option)]
    yield " ".join(path), {flag: not each.is_flag for each in options for flag in (*each.opts, *each.secondary_opts)}


def _observations():
    from tests.release_1 import api
    from tests.release_1.commands import CASES

    _write("surface", api.surface())
    _write("api", {each.__name__: likeness.values(each()) for each in api.BEHAVIOUR})
    _write("commands", {name: [call.pin(call.observe(_run)) for call in calls] for name, calls in CASES.items()})


if __name__ == "__main__":
    record(Path(sys.argv[1]).resolve())
