"""Our speed as ratios to baselines measured in the same run: `python -m benchmarks [ROW…] [--json]`.

The status is 0 if every row was measured and met its target, and otherwise 1.
"""

import importlib
import json
import os
import platform
import re
import sys
from pathlib import Path

import click

from benchmarks.ratios import Ratio

ROWS = (
    "fire",
    "tictactoe",
    "odds",
    "pools",
    "assaults",
    "reachable",
    "startup",
    "expressions",
    "recheck",
    "menus",
    "games",
    "full_size",
    "bot",
    "growth",
    "jobs",
    "tidying",
)


def machine() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    model = re.search(r"^model name\s*: (.*)$", cpuinfo.read_text(), re.MULTILINE) if cpuinfo.exists() else None
    processor = model[1] if model else platform.processor() or "unknown processor"
    python = f"{platform.python_implementation()} {platform.python_version()}"
    return f"{processor}, {os.cpu_count()} cores, {platform.system()} {platform.machine()}, {python}"


def measure(rows: tuple[str, ...]) -> tuple[dict[str, list[Ratio]], dict[str, str]]:
    """The ratios of each row, and why the others could not be measured."""
    measured, skipped = {}, {}
    for row in rows:
        if sys.stderr.isatty():
            print(f"measuring {row}…", file=sys.stderr)
        try:
            measured[row] = importlib.import_module(f"benchmarks.{row}").ratios()
        except ModuleNotFoundError as missing:
            skipped[row] = f"it needs `{missing.name}`; the extra `bench` has the baselines"
    return measured, skipped


def figure(amount: float, unit: str) -> str:
    sizes = {"seconds": (("s", 1), ("ms", 1e-3), ("µs", 1e-6)), "bytes": (("MB", 1e6), ("kB", 1e3))}[unit]
    name, size = next((each for each in sizes if amount >= each[1]), sizes[-1])
    return f"{amount / size:.{2 if amount < 10 * size else 1 if amount < 100 * size else 0}f} {name}"


def cells_of(row: str, ratio: Ratio) -> list[str]:
    goal = ratio.target
    return [
        row,
        ratio.work,
        ratio.beside,
        figure(ratio.ours, ratio.unit),
        figure(ratio.baseline, ratio.unit),
        f"{ratio.factor:.2f}× faster" if goal.faster else f"{ratio.factor:.2f}×",
        f"{goal.factor:g}× faster" if goal.faster else f"within {goal.factor:g}×",
        "yes" if ratio.met else "NO",
    ]


def print_table(measured: dict[str, list[Ratio]], skipped: dict[str, str]) -> None:
    lines = [["row", "work", "beside", "ours", "baseline", "ratio", "target", "met"]]
    lines += [cells_of(row, ratio) for row, ratios in measured.items() for ratio in ratios]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    print(machine(), end="\n\n")
    for line in lines:
        print("  ".join(f"{cell:{side}{width}}" for cell, side, width in zip(line, "<<<>>>>>", widths, strict=True)))
    for row, reason in skipped.items():
        print(f"{row} was not measured: {reason}")


def as_json(row: str, ratio: Ratio) -> dict[str, object]:
    return {
        "row": row,
        "work": ratio.work,
        "beside": ratio.beside,
        "ours": ratio.ours,
        "baseline": ratio.baseline,
        "unit": ratio.unit,
        "ratio": ratio.factor,
        "target": {"faster" if ratio.target.faster else "within": ratio.target.factor},
        "met": ratio.met,
    }


@click.command(help=__doc__, epilog=f"The rows are {', '.join(ROWS)}.")
@click.argument("rows", nargs=-1, type=click.Choice(ROWS), metavar="[ROW]...")
@click.option("--json", "wants_json", is_flag=True, help="Print JSON.")
def main(rows: tuple[str, ...], wants_json: bool) -> None:
    measured, skipped = measure(rows or ROWS)
    if wants_json:
        found = [as_json(row, ratio) for row, ratios in measured.items() for ratio in ratios]
        print(json.dumps({"machine": machine(), "ratios": found, "not_measured": skipped}, indent=2))
    else:
        print_table(measured, skipped)
    sys.exit(bool(skipped) or not all(ratio.met for ratios in measured.values() for ratio in ratios))


if __name__ == "__main__":
    main(prog_name="python -m benchmarks")
