"""Reads a page of aids as its reader does."""

from html.parser import HTMLParser

_INLINE = ("a", "b", "span", "code")
_UNREAD = ("style", "svg", "aside")


class _Reader(HTMLParser):
    def __init__(self):
        super().__init__()
        self.texts, self._inside, self._in_index = [""], [], False

    def _is_unread(self, tag):
        return tag in _UNREAD or (tag == "b" and self._in_index)  # a citation

    def handle_starttag(self, tag, attributes):
        self._in_index |= ("class", "index") in attributes
        self._inside += [tag] if self._is_unread(tag) else []
        self.texts += [] if tag in _INLINE else [""]

    def handle_endtag(self, tag):
        self._inside = self._inside[: -1 if self._is_unread(tag) else None]
        self.texts += [] if tag in _INLINE else [""]

    def handle_data(self, data):
        self.texts[-1] += "" if self._inside else data


def texts_in(html):
    """Of each cell, line and heading of the aids themselves, without their diagrams."""
    reader = _Reader()
    reader.feed(html[html.index("<main") : html.index("</main>")])
    return [text.strip() for text in reader.texts if text.strip()]
