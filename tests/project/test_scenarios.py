import attrs
import pytest

from rulesdsl.base.diagnostics import RulesError
from rulesdsl.base.source import Source, Span
from rulesdsl.book.schema import About, ScenarioName
from rulesdsl.project.files import Memory
from rulesdsl.project.scenarios import example_scenario, find_scenario, scenario_faults
from tests.formats import army

DECLARED = About(Span(Source("book/main.rules", "scenario"), 0, 8))
EXAMPLE = About(Span(Source("book/tests/fire.rules", "example"), 0, 7))
SCHEMA = attrs.evolve(
    army.SCHEMA,
    scenarios=army.by_name(ScenarioName("bridge", "maps/b.yaml", DECLARED), ScenarioName("lost", "x.yaml", DECLARED)),
)
FILES = Memory(
    {
        "book/maps/b.yaml": "title: declared",
        "book/tests/b.yaml": "title: beside the example",
        "book/tests/bad.yaml": "state: {turn: soon}",
        "bridge": "title: hidden by the declaration",
        "b.yaml": "title: in the working folder",
    }
)


def test_a_declared_name_comes_before_a_file():
    assert find_scenario(SCHEMA, "bridge", FILES).title == "declared"
    assert find_scenario(SCHEMA, "b.yaml", FILES).title == "in the working folder"


def test_an_example_starts_from_its_own_file():
    assert example_scenario(SCHEMA, "b.yaml", EXAMPLE, FILES).title == "beside the example"
    assert example_scenario(SCHEMA, "bridge", EXAMPLE, FILES).title == "declared"


@pytest.mark.parametrize(("name", "fix"), [("brigde", "`bridge`"), ("b", "`b.yaml`"), ("zzz", "bridge or lost")])
def test_an_unknown_scenario_gets_a_suggestion(name, fix):
    with pytest.raises(RulesError, match=fix):
        find_scenario(SCHEMA, name, FILES)


def test_each_fault_is_reported_once_and_a_missing_file_where_it_is_named():
    faults = scenario_faults(SCHEMA, [("bad.yaml", EXAMPLE), ("../tests/bad.yaml", EXAMPLE), ("lost", EXAMPLE)], FILES)
    assert [str(fault.span) for fault in faults] == ["book/main.rules:1:1", "book/tests/bad.yaml:1:15"]
    assert "no file `book/x.yaml`" in faults[0].message
