import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rulesdsl.base.source import Source
from rulesdsl.formats.prose.markdown import Tag, nodes_in, parse, plain_text
from rulesdsl.formats.prose.passages import stack_passages, translatable
from rulesdsl.formats.prose.sections import sections_of
from rulesdsl.render.markup import svg_text
from rulesdsl.render.prose.html import body_of
from rulesdsl.render.prose.text import as_lines, as_markdown


def stacked(*texts):
    return stack_passages(sections_of([Source(f"{at}.md", text)], f"layer{at}") for at, text in enumerate(texts))


def outline(*texts):
    return [(each.depth, getattr(each, "id", None), each.title, each.markdown) for each in stacked(*texts).sections]


def order(*texts):
    return [cite or title for _, cite, title, _ in outline(*texts)]


def test_a_passage_runs_to_the_next_heading():
    text = "Hello\n# Game\n## Fire\nIntro\n### @fire.1 *Hot* lead\nOne\n\n```\n# no heading\n```\n## @2\nTwo\n"
    assert outline(text) == [
        (0, None, "", "Hello"),
        (0, None, "Game", ""),
        (1, None, "Fire", "Intro"),
        (2, "fire.1", "Hot lead", "One\n\n```\n# no heading\n```"),
        (1, "2", "", "Two"),
    ]


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("## 4.2 Zones\nStop.", "Zones"),
        ("## 4.2. Zones\nStop.", "Zones"),
        ("### [4.2] Zones\nStop.", "Zones"),
        ("## **4.2 – Zones**\nStop.", "Zones"),
        ("## ４．２　Zones\nStop.", "Zones"),
        ("4.2 Zones\n---\nStop.", "Zones"),
        ("**4.2** Stop.", ""),
        ("**4.2 Zones.** Stop.", "Zones"),
        ("[4.2] Stop.", ""),
        ("    4.2 Stop.", ""),
        ("4.2 Zones\nStop.", "Zones"),
    ],
)
def test_pasted_numbers_begin_passages(text, title):
    assert outline(text) == [(0, "4.2", title, "Stop.")]


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("## 4.2 A\n\n1.5 MP are spent.", ["4.2"]),
        ("## 4.2 A\n\n7.5 MP are spent.\n## 4.3 B", ["4.2", "4.3"]),
        ("4.2 A unit stops, as in rule\n4.3 Above.", ["4.2"]),
        ("4.2 Zones\n4.2.1 Stop.", ["4.2", "4.2.1"]),
        ("4.2 times as many.", [""]),
        ("## @move.1 A\n\n4.2 MP are spent.", ["move.1"]),
        ("4.1 One.\n4.1.1 Two.\n4.2 Three.", ["4.1", "4.1.1", "4.2"]),
        ("## 2 players\n## 4 Moving\n### 4.1 A", ["2 players", "4", "4.1"]),
        ("## 4. Moving\n### @4 In brief", ["4. Moving", "4"]),
        ("- 4.2 A.\n\n> 4.3 B.", [""]),
    ],
)
def test_a_doubtful_number_goes_by_those_around_it(text, found):
    assert order(text) == found


def test_a_layer_replaces_in_place_and_adds_under_its_own_chapters():
    base = "# Base\n## @4.1 One\nold\n## @4.2 Two\n## @5.1 Five"
    layer = "# Top\n## Changes\n### @4.1\nnew\n## Extras\n### @4.3 Three"
    assert order(base, layer) == ["Base", "4.1", "4.2", "5.1", "Top", "Extras", "4.3"]
    passage = stacked(base, layer, "## @4.1 Last\nlast")["4.1"]
    assert (passage.title, passage.layer, passage.markdown) == ("Last", "layer2", "last")
    assert (passage.replaces.title, passage.replaces.markdown, passage.replaces.replaces.markdown) == (
        "One",
        "new",
        "old",
    )


def test_errata_with_no_chapters_go_among_the_rules_that_they_follow():
    base = "# Base\n## @4.1\n## @4.2\n### @4.2.1\n## @5.2"
    assert order(base, "# Errata\n## @4.3\n## @5.1\n## @e.1") == [
        *("Base", "4.1", "4.2", "4.2.1", "4.3", "5.1", "5.2"),
        *("Errata", "e.1"),
    ]


def test_faults_have_their_places():
    passages = stacked("## @fire.1 A\nSee\n@fier.1, @fire.1, a@b.c, \\@x and `@y`.\n## @fire.1 B\nKept.")
    (twice,), (broken,) = passages.faults, passages.broken_links()
    assert (str(twice.span), str(twice.others[0].span), passages["fire.1"].title) == ("0.md:4:1", "0.md:1:1", "A")
    assert (str(broken.span), broken.span.text, broken.suggestion) == ("0.md:3:1", "@fier.1", "@fire.1")
    assert passages.chapters[0].markdown == "Kept."


@pytest.mark.parametrize(
    ("text", "cites"),
    [("(@4.2).", ["4.2"]), ("_@a.1_", ["a.1"]), ("[so](@4.2a)", ["4.2a"]), ("判定は@tq.2を見る", ["tq.2"])],
)
def test_a_link_ends_where_its_id_does(text, cites):
    assert [node.value for node in nodes_in(parse(text)) if node.tag is Tag.CITATION] == cites


def test_every_word_shown_is_translated_by_title_or_paragraph():
    passages = stacked("## @1 Fire\nRoll\n*one* die.\n\n- See @1.\n\n> **Reading:** Once.")
    texts = ["Fire", "Roll *one* die.", "See @1.", "**Reading:** Once."]
    assert translatable(passages["1"]) == texts
    german = passages.translated(dict(zip(texts, ["Feuer", "Wirf.", "Siehe @1.", "**Lesart:** 1."], strict=True)).get)
    body = german.body(german["1"])
    assert (german.title(german["1"]), plain_text(body)) == ("Feuer", "Wirf.Siehe @1.Lesart: 1.")
    assert body[-1].tag is Tag.READING and Tag.CITATION in [node.tag for node in nodes_in(body)]


def test_plain_text_fits_its_width():
    text = (
        "one two three four five six\n\n3. aa\n   - b\n\n| k | v |\n|-|-|\n| x | one two three four five |\n\n"
        + "射" * 12
    )
    assert as_lines(parse(text), 20) == [
        *("one two three four", "five six", ""),
        *("3. aa", "   • b", ""),
        *("k  v", "─  ─────────────", "x  one two three", "   four five", ""),
        *("射" * 10, "射" * 2),
    ]


_PIECES = [
    *"\n\n *_`>|-#[]()!\\<",
    "\n\n",
    "4.2 ",
    "@4.2",
    "## ",
    "```",
    "|-|\n",
    "<b>",
    "](javascript:x)",
    "](http://a)",
]


@settings(max_examples=200)
@given(st.lists(st.sampled_from([*_PIECES, "A.", "**", "> " * 200, "*a " * 600 + "a* " * 600])).map("".join))
def test_any_text_gives_only_safe_markup(text):
    passages = stacked(text, text)
    for section in passages.sections:
        root, body = body_of(passages, section), passages.body(section)
        assert {each.tag for each in root.iter()} <= {*Tag, "div", "span", "aside"}
        assert all(each.get("href").startswith(("#rule-", "http://", "mailto:")) for each in root.iter("a"))
        assert "<b>" not in svg_text(root) and "\n" not in "".join(as_lines(body, 40))
        assert Tag.LINK not in [node.tag for node in nodes_in(parse(as_markdown(body)))]


def test_a_paragraph_that_starts_as_a_list_does_is_still_a_paragraph_in_markdown():
    body = parse("1944\\. A hard winter.\n\n\\- 1 in snow")
    assert parse(as_markdown(body)) == body
