"""Finds code in a text that a player is shown."""

import re

_NUMBER = r"\d+(?:\.\d+)?"
_CODE = re.compile(
    "|".join(
        [
            r"\w*_\w*",
            r"[^\W\d]\w*\.[^\W\d]\w*",  # a dot path
            r"\[[^\[\]]*\]|[\[\]{}`‹›]",
            r"\w+\((?!e?s\))",  # a call, but not "unit(s)"
            r"\.\.+|[=<>≠≤≥*×\\]+|(?<!\d)%|% ?\d",
            r"(?<= )[-+−/]+(?= )|(?<=\w)[+/](?=\w)",  # between operands
            r"\b(?:none|true|false|None|True|False)\b",
        ]
    )
)
_NOT_CODE = re.compile(
    "|".join(
        [
            r"@[\w.-]+",  # a citation
            r"(?<![\w\]])\[(?:\d+[a-z]?|[\w-]+(?:\.\d\w*)+(?:,? [\w-]+(?:\.\d\w*)*)*)\]",  # or a link: [5.5, 5.6]
            r"\b(?:e\.g|i\.e)\.",
            rf"(?<![\w/]){_NUMBER}/{_NUMBER}(?![\w/])",  # a fraction
        ]
    )
)


def code_in(text: str) -> list[str]:
    """Each dot path, underscore, bracketed list, call, operator, `none`, `true` and `false`.

    Citations, signed modifiers (`+2`), printed headings (`2-3`, `9+`, `3:1`), fractions and percentages are not code.
    """
    return _CODE.findall(_NOT_CODE.sub("§", text))
