"""Makes small VASSAL modules, encoded as VASSAL's own classes would encode them."""

import io
import struct
import zipfile
import zlib
from xml.sax.saxutils import escape, quoteattr

_PACKAGES = {
    "GameModule": "", "Board": "module.map.boardPicker.", "BoardPicker": "module.map.", "SetupStack": "module.map.",
    "HexGrid": "module.map.boardPicker.board.", "ZonedGrid": "module.map.boardPicker.board.",
    "Zone": "module.map.boardPicker.board.mapgrid.", "HexGridNumbering": "module.map.boardPicker.board.mapgrid.",
    "PieceSlot": "widget.", "TabWidget": "widget.", "PanelWidget": "widget.", "Chart": "widget.",
}  # fmt: skip


def tag(class_, *inside, **attributes):
    name = f"VASSAL.build.{_PACKAGES.get(class_, 'module.')}{class_}"
    texts = {key: str(value).lower() if isinstance(value, bool) else str(value) for key, value in attributes.items()}
    return f"<{name}{''.join(f' {key}={quoteattr(text)}' for key, text in texts.items())}>{''.join(inside)}</{name}>"


def sequence(delimiter, *parts):
    return delimiter.join(str(part).replace(delimiter, "\\" + delimiter) for part in parts)


def piece(name, image, *traits, id_="null", at=("null", 0, 0)):
    """Each trait is its type and its state, the innermost first."""
    type_, state = "piece;" + sequence(";", "", "", image, name), sequence(";", *at, "")
    for own_type, own_state in traits:
        type_, state = sequence("\t", own_type, type_), sequence("\t", own_state, state)
    return "+/" + sequence("/", id_, type_, state)


def layer(name, images, level=1, optional=False, scale=1, only_if=""):
    fields = [name if optional else "", 128, "A", "", 128, "", "", 128, "", "", "", 1, "false", 0, 0]
    fields += [sequence(",", *images), "", "true", name, "", "", "false", "", 1, 1, str(not optional).lower()]
    fields += ["", "", "", "", scale, only_if, "true"]
    return "emb2;" + sequence(";", *fields), str(level)


def mark(key, value):
    return f"mark;{key}", value


def prototype(name):
    return f"prototype;{name}", ""


def label(text):
    return "label;;Change;20;;255,0,0;c;16;c;0;c;c;$pieceName$;Dialog;1;0", text


def slot(name, image, *traits):
    return tag("PieceSlot", escape(piece(name, image, *traits)), entryName=name)


def definition(name, *traits):
    return tag("PrototypeDefinition", escape(piece("", "", *traits)), name=name)


def roster(*sides):
    return tag("PlayerRoster", *(f"<entry>{escape(side)}</entry>" for side in sides))


def grid(x0=40, y0=40, dx=52, dy=60, sideways=False, **numbering):
    counted = tag("HexGridNumbering", **{"stagger": False} | numbering)
    return tag("HexGrid", counted, x0=x0, y0=y0, dx=dx, dy=dy, sideways=sideways)


def window(*boards, stacks=(), setup="", **attributes):
    picker = tag("BoardPicker", *boards, f"<setup>{escape(setup)}</setup>")
    return tag("Map", picker, *stacks, **{"mapName": "Main"} | attributes)


def png(width, height, colour=(200, 200, 160, 255)):
    """With three numbers for its colour, it has no alpha channel."""

    def chunk(name, data):
        return struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))

    head = struct.pack(">IIBBBBB", width, height, 8, 6 if len(colour) == 4 else 2, 0, 0, 0)
    pixels = zlib.compress((b"\0" + bytes(colour) * width) * height, 1)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", head) + chunk(b"IDAT", pixels) + chunk(b"IEND", b"")


def zipped(files, compression=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", compression) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def saved(*commands, key=0x5A):
    text = sequence("\x1b", "begin_save", sequence("\x1b", "", *commands), "end_save")
    return zipped({"savedGame": f"!VCSK{key:02x}" + bytes(byte ^ key for byte in text.encode()).hex()})


def module(*parts, files=(), build_file="buildFile.xml", name="Sample"):
    return zipped({build_file: tag("GameModule", *parts, name=name, version="1.0"), **dict(files)})
