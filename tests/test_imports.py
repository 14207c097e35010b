"""The shape of the package. `lint-imports` holds its layers."""

import grimp

from rulesdsl.base.graphs import components


def test_no_modules_import_each_other_even_inside_a_function():
    graph = grimp.build_graph("rulesdsl", cache_dir=None)
    groups = list(components(sorted(graph.modules), graph.find_modules_directly_imported_by))
    assert len(groups) > 100 and [group for group in groups if len(group) > 1] == []
