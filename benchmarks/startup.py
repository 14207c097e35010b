"""A warm `rulesdsl run`, as a whole process, beside importing the libraries that the project is built on."""

import compileall
import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

import rulesdsl
from benchmarks.ratios import Ratio, best_times, within

RUN = ["run", "gts", "suffer", "target.tq=5", "hit=S?", "in_command=no", "--rolls", "7,2", "--answers", "yes"]
IMPORTS = "import lark, attrs, cattrs, ruamel.yaml"


def _children_time() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def ratios() -> list[Ratio]:
    compileall.compile_dir(Path(rulesdsl.__file__).parent, quiet=2)  # as pip has done for the libraries
    with tempfile.TemporaryDirectory() as cache:

        def python(*arguments: str) -> None:
            # The cache goes where it would for a user, so that finding that folder is timed too.
            environment = {name: value for name, value in os.environ.items() if name != "RULESDSL_CACHE"}
            environment["XDG_CACHE_HOME"] = cache
            subprocess.run([sys.executable, *arguments], env=environment, stdout=subprocess.DEVNULL, check=True)

        python("-m", "rulesdsl", *RUN)
        works = (lambda: python("-m", "rulesdsl", *RUN)), (lambda: python("-c", IMPORTS))
        ours, theirs = best_times(*works, rounds=15, clock=_children_time)
    return [Ratio("`rulesdsl run gts suffer …`, whole process, warm", f"`{IMPORTS}`", ours, theirs, within(2))]
