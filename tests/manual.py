"""Follows a page of the docs as a reader would: it writes the files that the page gives, and runs its commands.

The words after a block's language, which a rendered page does not show, say what to do with it.

| block | what is done |
|---|---|
| any language, with `file=PATH` | It is added to the end of that file, after an empty line. |
| `diff file=PATH` | Its `-` lines are replaced by its `+` lines. |
| `console` | Each `$ command` is run and must print what follows it, where a line `…` stands for any lines. |

A `console` block may have `status=1`, the exit status of its last command, and `typed=a,b`, the lines of its input.
"""

import re
import shlex
from pathlib import Path

import attrs
from markdown_it import MarkdownIt

DOCS = Path(__file__).parent.parent / "docs"


@attrs.frozen
class Block:
    place: str  # `page.md:line`
    language: str
    options: dict
    text: str

    def commands(self):
        """Each command as its words, with the output that is shown for it."""
        for part in re.split(r"^\$ ", self.text, flags=re.MULTILINE)[1:]:
            command, _, shown = part.partition("\n")
            yield shlex.split(command, comments=True), shown


def blocks_of(page):
    for token in MarkdownIt().parse(page.read_text(encoding="utf-8")):
        if token.type == "fence":
            language, *words = shlex.split(token.info) or [""]
            options = {name: value for word in words for name, _, value in [word.partition("=")]}
            yield Block(f"{page.name}:{token.map[0] + 1}", language, options, token.content)


def shows(printed, shown):
    """Whether some output is what a page shows, but for spaces at the ends of lines."""
    lines = (
        "(?:.*\n)*?" if line.strip() == "…" else re.escape(line.rstrip()) + "\n"
        for line in shown.strip("\n").splitlines()
    )
    return bool(
        re.fullmatch("".join(lines), "".join(f"{line.rstrip()}\n" for line in printed.strip("\n").splitlines()))
    )


def write(block):
    path = Path(block.options["file"])
    before = path.read_text(encoding="utf-8") if path.exists() else ""
    if block.language == "diff":
        lines = block.text.splitlines(keepends=True)
        old, new = ("".join(line[1:] for line in lines if line[0] != other) for other in "+-")
        assert before.count(old) == 1, f"{block.place}: this does not fit {path}"
        path.write_text(before.replace(old, new), encoding="utf-8")
    else:
        path.write_text(before + "\n" * bool(before) + block.text, encoding="utf-8")


def run(block, cli):
    """`cli` is the fixture. Apart from `rulesdsl`, a page may use `mkdir`."""
    commands = list(block.commands())
    for number, ((program, *arguments), shown) in enumerate(commands, 1):
        if program == "mkdir":
            Path(*arguments).mkdir()
            continue
        assert program == "rulesdsl", f"{block.place}: `{program}` cannot be run"
        done = cli(*arguments, typed=block.options["typed"].split(",") if "typed" in block.options else ())
        status = int(block.options.get("status", 0)) if number == len(commands) else 0
        printed = done.out + done.err
        assert done.status == status and shows(printed, shown), f"{block.place}: status {done.status}, and\n{printed}"


def follow(page, cli):
    """In the working folder. It gives the blocks that it had nothing to do with."""
    idle = []
    for block in blocks_of(page):
        if "file" in block.options:
            write(block)
        elif block.language == "console":
            run(block, cli)
        else:
            idle.append(block)
    return idle
