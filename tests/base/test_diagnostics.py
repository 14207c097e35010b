import pickle

from rulesdsl.base.diagnostics import Diagnostic, RulesError, Severity, errors_in
from rulesdsl.base.source import Source, Span

FAULT = Diagnostic("wrong", Span(Source("a.rules", "a\nbc"), 3, 4), fix="mend it.")


def test_json_gives_the_place_or_nulls():
    keys = ("message", "file", "line", "column", "fix")
    assert [FAULT.to_json()[key] for key in keys] == ["wrong", "a.rules", 2, 2, "mend it."]
    assert [Diagnostic("wrong").to_json()[key] for key in keys] == ["wrong", None, None, None, None]


def test_warnings_are_not_errors():
    assert errors_in([Diagnostic("unused", severity=Severity.WARNING), FAULT]) == [FAULT]


def test_error_survives_the_trip_to_another_process():
    assert pickle.loads(pickle.dumps(RulesError(FAULT))).diagnostics == (FAULT,)
