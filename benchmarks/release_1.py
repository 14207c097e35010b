"""Release 1, checked out beside this tree, and processes that run under either engine.

Against release 1, both engines run release 1's rulebooks. The checkout comes from git, so this needs the history.
"""

import atexit
import compileall
import functools
import io
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

import attrs

ROOT = Path(__file__).resolve().parent.parent
COMMIT = "1828989"

# A process's peak of memory starts from its parent's, so it is started by a small one.
_LAUNCHER = """
import os, sys
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
print(f"\\n{usage.ru_utime + usage.ru_stime} {usage.ru_maxrss}", end="")
sys.exit(os.waitstatus_to_exitcode(status))
"""


@attrs.frozen
class Finished:
    output: str
    seconds: float  # of processor time
    peak: int  # bytes


@attrs.frozen
class Engine:
    tree: Path

    def python(self, *arguments: str, folder: Path | None = None) -> Finished:
        """Raises CalledProcessError. It runs in `folder`, or else in the engine's own tree."""
        environment = os.environ | {"PYTHONPATH": str(self.tree), "PYTHONSAFEPATH": "1", "XDG_CACHE_HOME": _scratch()}
        environment.pop("RULESDSL_CACHE", None)
        done = subprocess.run(
            [sys.executable, "-S", "-c", _LAUNCHER, sys.executable, *arguments],
            cwd=folder or self.tree,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            encoding="utf-8",
            check=True,
        )
        output, _, usage = done.stdout.rpartition("\n")
        seconds, peak = usage.split()
        return Finished(output, float(seconds), int(peak) * (1 if sys.platform == "darwin" else 1024))

    def rulesdsl(self, *arguments: str) -> Finished:
        return self.python("-m", "rulesdsl", *arguments)


@functools.cache
def _scratch() -> str:
    folder = tempfile.mkdtemp()
    atexit.register(shutil.rmtree, folder)
    return folder


def _compiled(tree: Path) -> Engine:
    compileall.compile_dir(tree / "rulesdsl", quiet=2)
    return Engine(tree)


@functools.cache
def release_1() -> Engine:
    tree = Path(_scratch(), "release_1")
    packed = subprocess.run(["git", "archive", COMMIT], cwd=ROOT, capture_output=True, check=True).stdout
    with tarfile.open(fileobj=io.BytesIO(packed)) as archive:
        archive.extractall(tree, filter="data")
    return _compiled(tree)


@functools.cache
def today() -> Engine:
    return _compiled(ROOT)


@functools.cache
def today_on_old_rules() -> Engine:
    """Today's engine in a tree whose rulebooks and examples are release 1's."""
    tree, old = Path(_scratch(), "mixed"), release_1().tree
    for source, names in ((ROOT, ("rulesdsl", "grammar", "benchmarks")), (old, ("rulebooks", "examples"))):
        for name in names:
            shutil.copytree(source / name, tree / name)
    return _compiled(tree)
