"""The shape of the package. `lint-imports` holds its layers."""

import re
from pathlib import Path

import grimp

from rulesdsl.base.graphs import components

ROOT = Path(__file__).parent.parent


def test_no_modules_import_each_other_even_inside_a_function():
    graph = grimp.build_graph("rulesdsl", cache_dir=None)
    groups = list(components(sorted(graph.modules), graph.find_modules_directly_imported_by))
    assert len(groups) > 100 and [group for group in groups if len(group) > 1] == []


def test_every_path_in_the_checklist_for_a_new_construct_exists():
    checklist = (ROOT / "docs" / "architecture.md").read_text("utf-8").partition("### Adding to the language")[2]
    paths = re.findall(r"`(\w+/[\w/.]*)`", checklist)
    assert len(paths) > 30 and [path for path in paths if not (ROOT / path).exists()] == []
