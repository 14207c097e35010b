"""Whatever words go into markup come out of a parser as words."""

import xml.etree.ElementTree as xml

from hypothesis import given
from hypothesis import strategies as st

from rulesdsl.render.markup import element, html_page, joined, svg_text


@given(st.text(st.sampled_from("<>&\"';/a!-[]é射")))
def test_a_string_stays_text_before_and_after_a_child_and_in_an_attribute(words):
    root = xml.fromstring(svg_text(element("g", words, element("rect"), [words, None], data_name=words)))
    (child,) = root
    assert (root.text or "", child.tail or "", root.attrib) == (words, words, {"data-name": words})


def test_what_xml_cannot_hold_becomes_a_space():
    assert svg_text(element("text", "a\0\x1b\ud800\uffffb", id="\0")) == '<text id=" ">a    b</text>'


def test_an_element_can_be_used_twice():
    dot = element("b", ".")
    assert svg_text(element("p", joined(", ", [dot, dot]), "!")) == "<p><b>.</b>, <b>.</b>!</p>"


def test_a_page_escapes_its_title_and_body_but_not_its_style():
    page = html_page("</title>", "p > b {}", "<script>")
    assert "<title>&lt;/title&gt;</title><style>p > b {}</style></head><body>&lt;script&gt;</body>" in page
