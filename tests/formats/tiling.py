"""Writes small Tiled maps in each of Tiled's encodings, and draws their hexes as Tiled does."""

import base64
import gzip
import json
import struct
import zlib

import zstandard

PACKERS = {
    "": bytes,
    "zlib": zlib.compress,
    "gzip": lambda data: gzip.compress(data, mtime=0),
    "zstd": zstandard.compress,
}
ENCODINGS = [
    *((form, encoding) for form in ("tmx", "tmj") for encoding in ("csv", "base64", "zlib", "gzip", "zstd")),
    ("tmx", "elements"),
]


def packed(cells, encoding):
    data = struct.pack(f"<{len(cells)}I", *cells)
    return base64.b64encode(PACKERS[encoding.removeprefix("base64")](data)).decode()


def layer(name, rows=None, chunks=None, **more):
    """`chunks` gives rows of tiles by the x and y of their top left cell."""
    return {"name": name, "rows": rows, "chunks": chunks, **more}


def tiled(layers, form="tmx", encoding="csv", axis="x", index="odd", tilesets=""):
    """A layer may be a group: `{"name": …, "layers": […]}`. `tilesets` is XML, or a list for JSON."""
    first = layers[0]["layers"][0] if "layers" in layers[0] else layers[0]
    rows = first["rows"] or [[0]]
    head = {"orientation": "hexagonal", "width": len(rows[0]), "height": len(rows), "staggeraxis": axis}
    head |= {"staggerindex": index, "infinite": bool(first["chunks"])}
    if form == "tmj":
        return json.dumps(head | {"tilesets": tilesets or [], "layers": [_json(each, encoding) for each in layers]})
    inside = "\n".join(_xml(each, encoding) for each in layers)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<map{_attributes(head)}>\n{tilesets}\n{inside}\n</map>\n'


def _attributes(values):
    return "".join(f' {key}="{int(value) if isinstance(value, bool) else value}"' for key, value in values.items())


def _size(rows):
    return {"width": len(rows[0]), "height": len(rows)}


def _how(encoding):
    if encoding in ("csv", "elements"):
        return {"encoding": "csv"} if encoding == "csv" else {}
    return {"encoding": "base64"} | ({} if encoding == "base64" else {"compression": encoding})


def _json(each, encoding):
    head = {"name": each["name"], "visible": each.get("visible", True)}
    if "layers" in each:
        return head | {"type": "group", "layers": [_json(inner, encoding) for inner in each["layers"]]}

    def part(rows):
        cells = [cell for row in rows for cell in row]
        return _size(rows) | {"data": cells if encoding == "csv" else packed(cells, encoding)}

    chunks = [{"x": x, "y": y} | part(rows) for (x, y), rows in (each["chunks"] or {}).items()]
    return head | {"type": "tilelayer"} | _how(encoding) | ({"chunks": chunks} if chunks else part(each["rows"]))


def _xml(each, encoding):
    head = {"name": each["name"], "visible": each.get("visible", True)}
    if "layers" in each:
        return f"<group{_attributes(head)}>{''.join(_xml(inner, encoding) for inner in each['layers'])}</group>"

    def part(rows):
        cells = [cell for row in rows for cell in row]
        if encoding == "elements":
            return "".join(f'<tile gid="{cell}"/>' if cell else "<tile/>" for cell in cells)
        return ",\n".join(",".join(map(str, row)) for row in rows) if encoding == "csv" else packed(cells, encoding)

    chunks = [
        f"<chunk{_attributes({'x': x, 'y': y} | _size(rows))}>\n{part(rows)}\n</chunk>"
        for (x, y), rows in (each["chunks"] or {}).items()
    ]
    data = f"<data{_attributes(_how(encoding))}>\n{''.join(chunks) or part(each['rows'])}\n</data>"
    return f"<layer{_attributes(head | _size(each['rows'] or [[0]]))}>{data}</layer>"


def centre(x, y, axis, index):
    """In pixels, for hexes 100 across their flats: every other column or row is moved on by half a hex."""
    along, across = (x, y) if axis == "x" else (y, x)
    point = along * 86.6, across * 100 + 50 * (along % 2 == (index == "odd"))
    return point if axis == "x" else point[::-1]
