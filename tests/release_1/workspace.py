"""The folder in which the pins run: release 1's rulebooks and examples, a user's files, and the saves."""

import shutil
from pathlib import Path

HERE = Path(__file__).parent
FROZEN, USER, RECORDED = HERE / "frozen", HERE / "user", HERE / "recorded"
DEMOS = {"gts_demo": ("allied", "german"), "tcs_demo": ("allied", "axis"), "ffgd_demo": ("german", "soviet")}


def frozen_books():
    return sorted(folder.name for folder in (FROZEN / "rulebooks").iterdir())


def lay_out(folder):
    """`frozen/` and `user/` extend release 1's rulebooks. `alone/` and `today/` extend the bundled ones."""
    shutil.copytree(FROZEN / "rulebooks", folder / "frozen")
    shutil.copytree(FROZEN / "examples", folder / "examples")
    shutil.copytree(USER, folder / "user")
    shutil.copytree(RECORDED / "saves", folder / "saves")
    for name in "out", "today":
        (folder / name).mkdir()
    for book in frozen_books():
        # Its examples use its bases' scenarios, but with no rules beside it, it extends the bundled ones.
        shutil.copytree(FROZEN / "rulebooks", folder / "alone" / book, ignore=shutil.ignore_patterns("*.rules"))
        shutil.copytree(FROZEN / "rulebooks" / book, folder / "alone" / book / book, dirs_exist_ok=True)
