"""The files of the workbench's page, which a server serves and a published site holds."""

import os
from importlib import resources
from typing import Final

TYPES: Final = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


def page_files() -> dict[str, bytes]:
    page = {each.name: each for each in resources.files(__package__).joinpath("page").iterdir()}
    page["report.css"] = resources.files("rulesdsl.render.diff").joinpath("page.css")
    page["errata.css"] = resources.files("rulesdsl.render.errata").joinpath("sheet.css")
    page["prose.css"] = resources.files("rulesdsl.render.prose").joinpath("prose.css")
    return {name: each.read_bytes() for name, each in page.items() if os.path.splitext(name)[1] in TYPES}
