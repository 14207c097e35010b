from rulesdsl.base.source import Source, Span

SOURCE = Source("a.rules", "ab\n\nc\u2028d")


def test_positions_count_from_one_and_only_a_newline_ends_a_line():
    positions = [SOURCE.position(offset) for offset in range(8)]
    assert positions == [(1, 1), (1, 2), (1, 3), (2, 1), (3, 1), (3, 2), (3, 3), (3, 4)]


def test_line_text_lacks_its_newline():
    assert [SOURCE.line_text(line) for line in (1, 2, 3)] == ["ab", "", "c\u2028d"]


def test_span_reaches_to_the_end_of_another():
    span = Span(SOURCE, 1, 2).to(Span(SOURCE, 4, 5))
    assert (span.text, str(span)) == ("b\n\nc", "a.rules:1:2")
