"""`rulesdsl fmt`: formats `.rules` files."""

import difflib
import re
import sys
from collections.abc import Iterator, Sequence

import click

from rulesdsl.base.diagnostics import Diagnostic, RulesError, errors_in
from rulesdsl.base.lists_and_plurals import counted
from rulesdsl.base.report import printable
from rulesdsl.cli import options, output
from rulesdsl.formats.text_files import MOST_BYTES, read_bytes
from rulesdsl.project.files import DISK
from rulesdsl.project.find import rules_files
from rulesdsl.project.reformat import Reformatted, reformat
from rulesdsl.project.safe_write import replace_file

_PIPE = "-"
_COLOURS = {"+": "green", "-": "red", "@": "cyan"}


@click.command("fmt")
@click.argument("paths", nargs=-1, required=True, metavar="PATH...")
@click.option("--check", is_flag=True, help="Write nothing, and exit with 1 if a file would change.")
@click.option("--diff", is_flag=True, help="As --check, and show the changes.")
@options.together(options.as_json, options.no_colour)
def command(paths: Sequence[str], check: bool, diff: bool, as_json: bool) -> int:
    """Lay out .rules files in the standard way.

    A PATH is a file or a folder. With - alone, read standard input and print the result.
    """
    writing = not (check or diff)
    if _PIPE in paths and (len(paths) > 1 or (as_json and writing)):
        raise click.UsageError("`-` takes no other path, and takes --json only with --check or --diff")
    if _PIPE in paths and writing:
        result = _read(_PIPE)
        output.diagnose(result.warnings, sys.stderr)
        sys.stdout.buffer.write(result.data)
        return 0
    faults: list[Diagnostic] = []
    results: dict[str, Reformatted] = {}
    for path in _files(paths, faults):
        try:
            result = _read(path)
            if writing and result.changed:
                replace_file(path, result.data)
        except RulesError as error:
            faults += error.diagnostics
        else:
            results[path] = result
            faults += result.warnings
    changed = {path: result for path, result in results.items() if result.changed}
    if as_json:
        _emit(results, changed, faults, diff)
    else:
        output.diagnose(faults, sys.stderr)
        _tell(changed, len(results), writing=writing, diff=diff)
    return 2 if errors_in(faults) else 1 if changed and not writing else 0


def _read(path: str) -> Reformatted:
    if path == _PIPE:
        return reformat(sys.stdin.buffer.read(MOST_BYTES + 1), "<stdin>")
    return reformat(read_bytes(path), path)


def _files(paths: Sequence[str], faults: list[Diagnostic]) -> list[str]:
    """Each file once, however many of the paths lead to it."""
    found: dict[str, str] = {}
    for path in paths:
        try:
            inside = [path] if path == _PIPE else rules_files(DISK, path)
        except RulesError as error:
            faults += error.diagnostics
            continue
        if not inside:
            faults.append(Diagnostic(f"the folder `{path}` holds no `.rules` file", fix="check the path"))
        for each in inside:
            found.setdefault(DISK.identity(each), each)
    return list(found.values())


def _diff(path: str, result: Reformatted) -> Iterator[str]:
    before, after = (re.findall(r".*\n|.+", text) for text in (result.before, result.after))
    for line in difflib.unified_diff(before, after, path, path):
        yield line.removesuffix("\n")
        if not line.endswith("\n"):
            yield "\\ No newline at end of file"


def _emit(
    results: dict[str, Reformatted], changed: dict[str, Reformatted], faults: list[Diagnostic], diff: bool
) -> None:
    errors = errors_in(faults)
    document = {
        "changed": list(changed),
        "unchanged": [path for path in results if path not in changed],
        "errors": errors,
        "warnings": [each for each in faults if each not in errors],
    }
    patch = (f"{line}\n" for path, result in changed.items() for line in _diff(path, result))
    output.emit(document | {"diff": "".join(patch)} if diff else document)


def _tell(changed: dict[str, Reformatted], read: int, *, writing: bool, diff: bool) -> None:
    for path, result in changed.items():
        if not diff:
            output.say(f"{'formatted' if writing else 'would format'} {path}")
            continue
        for line in _diff(path, result):
            shown = "\t".join(map(printable, line.split("\t")))  # tabs are kept, so that the patch applies
            print(click.style(shown, fg=_COLOURS.get(line[0])) if output.in_colour() else shown)
    if read:
        done = "formatted" if writing else "to format"
        summary = f"{counted(len(changed), 'file')} {done}, {read - len(changed):,} already in order"
        print(summary, file=sys.stderr if diff else sys.stdout)
