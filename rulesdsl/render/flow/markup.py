"""Elements of SVG and HTML, as text. An author's words enter only through `escaped`, or as an attribute's value."""

import html

from rulesdsl.render.flow.lettering import printable


def element(name: str, content: str = "", /, **attributes: str | float | None) -> str:
    """`content` is markup. An attribute of None is left out, and `_` in a name stands for `-`."""
    written = (
        f' {key.rstrip("_").replace("_", "-")}="{escaped(value) if isinstance(value, str) else number(value)}"'
        for key, value in attributes.items()
        if value is not None
    )
    return f"<{name}{''.join(written)}>{content}</{name}>"


def escaped(words: str) -> str:
    return html.escape(printable(words))


def number(value: float) -> str:
    return f"{round(value, 2):.10g}"
