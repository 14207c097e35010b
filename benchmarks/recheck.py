"""The language server's re-check after a one-line edit, beside a cold check, in processor time.

python -m benchmarks.recheck [BOOK] gives more detail than the row does.

The edits are spread evenly over the lines of code in all the book's layers, whatever those lines declare. In turn, a
line gains a comment and a line break, is deleted, or is cut off half way as if it were being typed. Each is taken back
before the next, and only the edit is timed. Both sides start with the modules imported and the grammar loaded.
"""

import resource
import statistics
import subprocess
import sys
import time

from benchmarks.ratios import Ratio, collecting_seldom, faster
from rulesdsl.base.read_once import forget_files
from rulesdsl.lsp.workspace import Workspace
from rulesdsl.project.files import DISK
from rulesdsl.project.find import roots_of, rules_files
from rulesdsl.project.load import load_book

LARGEST = "tcs_demo"
EDITS = 60
EDITS_FOR_EACH_COLD_CHECK = 12


def timed(work, *arguments):
    began = time.process_time()
    work(*arguments)
    return time.process_time() - began


def variants(line):
    return [f"{line}  # edited", ""], [], [line[: (len(line) + len(line) - len(line.lstrip())) // 2]]


@collecting_seldom()
def samples(book):
    """The times of the re-checks, and of cold checks made among them."""
    (root,) = roots_of(DISK, book, ".")
    workspace = Workspace()
    opened = workspace.book_of(rules_files(DISK, root)[0])

    def recheck(path, lines):
        workspace.edit(path, "\n".join(lines))
        opened.diagnostics(workspace.files())

    texts = {path: each.file.source.text.split("\n") for path, each in opened.snapshot(DISK).files.items()}
    code = [(path, n) for path, lines in texts.items() for n, line in enumerate(lines) if line.strip()[:1] not in "#"]
    warm, cold = [], []
    for count in range(EDITS):
        path, number = code[count * len(code) // EDITS]
        lines = texts[path]
        edited = [*lines[:number], *variants(lines[number])[count % 3], *lines[number + 1 :]]
        warm.append(timed(recheck, path, edited))
        recheck(path, lines)
        if count % EDITS_FOR_EACH_COLD_CHECK == 0:
            forget_files()
            cold.append(timed(load_book, root))
    return warm, cold


def ratios() -> list[Ratio]:
    warm, cold = samples(LARGEST)
    work = f"the mean re-check after a one-line edit in {LARGEST}"
    return [Ratio(work, "a cold load and check", statistics.mean(warm), statistics.median(cold), faster(5))]


def whole_process(book):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([sys.executable, "-m", "rulesdsl", "check", book], check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main(book=LARGEST):
    warm, cold = samples(book)
    inside, whole = statistics.median(cold), min(whole_process(book) for _ in range(3))
    print(f"{book}: a cold load and check takes {inside * 1000:.0f} ms, and `rulesdsl check` {whole * 1000:.0f} ms")
    for name, seconds in (("mean", statistics.mean(warm)), ("median", statistics.median(warm)), ("slowest", max(warm))):
        print(
            f"{name} of {EDITS} re-checks: {seconds * 1000:.0f} ms, {inside / seconds:.1f}× and {whole / seconds:.1f}×"
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
