"""The style sheets and scripts that are written into our pages."""

import functools
from importlib import resources


@functools.cache
def asset(*paths: str) -> str:
    """Of these files, one after another. Each path is from this package: `aids/page.css`."""
    return "".join(resources.files(__package__).joinpath(each).read_text(encoding="utf-8") for each in paths)


def footer_style(title: str) -> str:
    """Prints the title at the foot of every page. Each letter is escaped, so an author's text cannot be CSS."""
    escaped = "".join(f"\\{ord(letter):06x}" for letter in title)
    return f'@page {{ @bottom-left {{ content: "{escaped}"; }} }}\n'
