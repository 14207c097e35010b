"""A one-cell erratum to a 5,000-line rulebook, beside loading that rulebook: `python -m benchmarks.errata`."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

RULE = """table t{n}(tq: 0..9, die: 1..6) -> Int:
    | tq \\ die | 1-2 | 3-4 | 5-6 |
    | 0-4      | 0   | 1   | 2   |
    | 5-9      | 1   | 2   | 3   |
flowchart f{n}(unit: Squad) -> Int:
    step throw:
        let hits = t{n}(unit.tq, roll d6)
        if hits > 2: unit.tq = 0
        return hits{more}

"""


def seconds(status: int, *arguments: object) -> float:
    """The least processor time of three whole processes."""
    times = []
    for _ in range(3):
        began = sum(os.times()[2:4])
        done = subprocess.run(
            [sys.executable, "-m", "rulesdsl", *map(str, arguments)], capture_output=True, check=False
        )
        times.append(sum(os.times()[2:4]) - began)
        assert done.returncode == status, done.stderr.decode()
    return min(times)


def main() -> None:
    rules = (RULE.format(n=n, more=f" + f{n - 1}(unit)" if n % 10 else "") for n in range(500))
    text = "rulebook large\nunit Squad:\n    tq: 0..9\n" + "".join(rules)
    with tempfile.TemporaryDirectory() as folder:
        old, new = Path(folder, "old.rules"), Path(folder, "new.rules")
        old.write_text(text)
        new.write_text(text.replace("| 2   | 3   |", "| 2   | 4   |", 1))
        load, diff = seconds(0, "check", old), seconds(1, "diff", old, new)
    print(f"check {load:.2f} s, diff {diff:.2f} s: two loads and {diff - 2 * load:.2f} s")


if __name__ == "__main__":
    main()
