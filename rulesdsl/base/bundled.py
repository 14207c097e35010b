"""Paths of the grammar and of the bundled rulebooks."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent.parent
# A wheel holds both folders inside the package; a checkout has them beside it.
_ROOT = _PACKAGE / "data" if (_PACKAGE / "data").is_dir() else _PACKAGE.parent

GRAMMAR = _ROOT / "grammar" / "rules.lark"
RULEBOOKS = _ROOT / "rulebooks"
