"""Finds a module's pictures, and lays several over each other as one SVG, so that no pixel need be decoded."""

import base64
import copy
import hashlib
import io
import re
from collections.abc import Sequence
from typing import TypeAlias
from urllib.parse import unquote
from xml.etree.ElementTree import Element, SubElement, register_namespace, tostring

import attrs
import imagesize

from rulesdsl.formats.imports.vassal.archive import MOST_UNPACKED, MOST_XML, Archive, Budget, Unreadable, parse_xml
from rulesdsl.formats.imports.vassal.sequences import number

_SVG, _XLINK = "http://www.w3.org/2000/svg", "http://www.w3.org/1999/xlink"
_HREFS = ("href", f"{{{_XLINK}}}href")
_NAMES_A_FILE = re.compile(rb"""href\s*=\s*["'](?!#|data:)""")
_PIXELS_IN = {"": 1, "px": 1, "pt": 4 / 3, "pc": 16, "in": 96, "cm": 96 / 2.54, "mm": 96 / 25.4}
_SIGNATURES = re.compile(
    rb"(?P<png>\x89PNG\r\n\x1a\n)|(?P<gif>GIF8[79]a)|(?P<jpg>\xff\xd8)|(?P<webp>RIFF.{4}WEBP)", re.S
)

register_namespace("xlink", _XLINK)


@attrs.frozen
class Picture:
    data: bytes = attrs.field(repr=False)
    kind: str  # its file's ending, by its content
    width: float
    height: float
    is_opaque: bool = False  # known to be

    @property
    def address(self) -> str:
        kind = {"jpg": "jpeg", "svg": "svg+xml"}.get(self.kind, self.kind)
        return f"data:image/{kind};base64,{base64.b64encode(self.data).decode()}"


@attrs.frozen
class Stamp:
    """A picture of the module, with its centre at a point."""

    name: str
    x: float = 0
    y: float = 0
    is_upside_down: bool = False
    scale: float = 1


@attrs.frozen
class Lettering:
    """A line of text on a counter."""

    text: str
    size: int
    colour: str
    background: str | None
    is_bold: bool
    anchor: tuple[int, int]  # where on the counter: -1, 0 or 1 across and down
    offset: tuple[int, int]
    justified: tuple[int, int]  # which point of the text is there, likewise
    degrees: int  # about the counter's centre


Face: TypeAlias = tuple[Stamp | Lettering, ...]  # from the bottom up


class Gallery:
    """Mutable: it keeps what it has read, and the names of the pictures that are `missing`."""

    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        self._found: dict[str, Picture | None] = {}
        self._whole: dict[str, Picture] = {}
        self._parts: dict[str, dict[str, Element]] = {}
        self._made = Budget(MOST_UNPACKED, "bytes of pictures")
        self.missing: dict[str, None] = {}

    def find(self, name: str) -> Picture | None:
        """As it is in the module. A name that starts with `/` is one of VASSAL's own icons."""
        if name not in self._found:
            entry = next((it for it in (f"images/{name}", f"images/{name}.gif") if it in self._archive), "")
            try:
                self._found[name] = _identified(self._archive.read(entry))
            except Unreadable:
                self._found[name] = None
            if self._found[name] is None and name and not name.startswith("/"):
                self.missing[name] = None
        return self._found[name]

    def standalone(self, name: str) -> Picture | None:
        """A browser shows no part of an SVG that is in another file, so those are copied in."""
        picture = self.find(name)
        if not (picture and picture.kind == "svg" and _NAMES_A_FILE.search(picture.data)):
            return picture
        if name not in self._whole:
            self._whole[name] = self._with_parts(picture)
        return self._whole[name]

    def counter(self, face: Face) -> Picture | None:
        """As large as the largest picture in it."""
        shown = [each for each in face if isinstance(each, Lettering) or self.find(each.name)]
        sizes: dict[int, tuple[float, float]] = {}
        solid = []
        for at, each in enumerate(shown):
            if isinstance(each, Stamp) and (picture := self.find(each.name)):
                sizes[at] = picture.width * each.scale, picture.height * each.scale
                solid += [at] if picture.is_opaque and each.x == each.y == 0 else []
        if not sizes:
            return None
        width, height = map(max, zip(*sizes.values(), strict=True))
        lowest = max((at for at in solid if sizes[at] == (width, height)), default=0)  # it hides all beneath it
        return self.collage(shown[lowest:], (-width / 2, -height / 2, width, height))

    def collage(self, parts: Sequence[Stamp | Lettering], box: tuple[float, float, float, float]) -> Picture | None:
        """`box` is its left, top, width and height. One picture alone stays as it is."""
        if len(parts) == 1 and isinstance(parts[0], Stamp) and not parts[0].is_upside_down:
            return self.standalone(parts[0].name)
        width, height = box[2:]
        root = Element("svg", _written(width=width, height=height), xmlns=_SVG, viewBox=" ".join(map(_short, box)))
        for part in parts:
            if isinstance(part, Lettering):
                root.append(_lettered(part, width, height))
            elif picture := self.standalone(part.name):
                self._made.spend(len(picture.data) * 4 // 3)
                wide, high = picture.width * part.scale, picture.height * part.scale
                place = _written(x=part.x - wide / 2, y=part.y - high / 2, width=wide, height=high)
                image = SubElement(root, "image", place, href=picture.address)
                if part.is_upside_down:
                    image.set("transform", f"rotate(180 {_short(part.x)} {_short(part.y)})")
        return Picture(tostring(root, encoding="utf-8"), "svg", width, height)

    def _with_parts(self, picture: Picture) -> Picture:
        try:
            root = parse_xml(picture.data[:MOST_XML], namespaces=True)
        except Unreadable:
            return picture
        borrowed, waiting, taken = Element(f"{{{_SVG}}}defs"), [(root, "")], set[str]()
        for part, home in waiting:
            for element, key in [(each, key) for each in part.iter() for key in _HREFS if key in each.attrib]:
                if element.attrib[key].startswith("data:"):
                    continue
                file, _, id_ = unquote(element.attrib[key]).partition("#")
                file = file.rpartition("/")[2] or home
                if file and not id_ and (other := self.find(file)):
                    self._made.spend(len(other.data) * 4 // 3)
                    element.set(key, other.address)
                elif file and (original := self._parts_of(file).get(id_)) is not None:
                    own = "part-" + hashlib.sha256(f"{file}#{id_}".encode()).hexdigest()[:12]
                    element.set(key, f"#{own}")
                    if own not in taken:
                        taken.add(own)
                        self._made.spend(len(tostring(original)))
                        borrowed.append(copy.deepcopy(original))
                        borrowed[-1].set("id", own)
                        waiting.append((borrowed[-1], file))
        root.insert(0, borrowed)
        return attrs.evolve(picture, data=tostring(root, encoding="utf-8"))

    def _parts_of(self, name: str) -> dict[str, Element]:
        if name not in self._parts:
            try:
                root = parse_xml(self._archive.read(f"images/{name}", MOST_XML), namespaces=True)
                self._parts[name] = {each.attrib["id"]: each for each in root.iter() if "id" in each.attrib}
            except Unreadable:
                self._parts[name], self.missing[name] = {}, None
        return self._parts[name]


def _short(value: float) -> str:
    return f"{value:.2f}".rstrip("0").rstrip(".")


def _written(**numbers: float) -> dict[str, str]:
    return {name: _short(value) for name, value in numbers.items()}


def _lettered(line: Lettering, width: float, height: float) -> Element:
    """No font is at hand, so the size of its background is an estimate."""
    wide, high = 0.58 * line.size * len(line.text), 1.2 * line.size
    x, y = line.anchor[0] * width / 2 + line.offset[0], line.anchor[1] * height / 2 + line.offset[1]
    x, y = x - line.justified[0] * wide / 2, y - line.justified[1] * high / 2
    group = Element("g", transform=f"rotate({line.degrees})")
    if line.background:
        SubElement(
            group, "rect", _written(x=x - wide / 2, y=y - high / 2, width=wide, height=high), fill=line.background
        )
    font = {"font-family": "sans-serif", "font-size": str(line.size), "font-weight": "bold" if line.is_bold else "400"}
    place = _written(x=x, y=y + 0.35 * line.size) | {"text-anchor": "middle"}
    SubElement(group, "text", font | place, fill=line.colour).text = line.text
    return group


def _identified(data: bytes) -> Picture | None:
    """None unless a browser can show it."""
    if (signature := _SIGNATURES.match(data)) and (kind := signature.lastgroup):
        picture = Picture(data, kind, *imagesize.get(io.BytesIO(data), exif_rotation=False), _is_opaque(data, kind))
    elif opening := re.search(rb"<(?:\w{1,20}:)?svg\s[^<>]*", data[:20_000]):
        picture = Picture(data, "svg", *_svg_size(opening[0].decode(errors="replace")))
    else:
        return None
    return picture if picture.width > 0 and picture.height > 0 else None


def _is_opaque(data: bytes, kind: str) -> bool:
    """A PNG is if its colour type has no alpha, and no chunk makes a colour clear."""
    return kind == "jpg" or (kind == "png" and data[25:26] in (b"\0", b"\2", b"\3") and b"tRNS" not in data)


def _svg_size(opening: str) -> tuple[float, float]:
    """`imagesize` reads no `viewBox`."""
    attributes = dict(re.findall(r"""\s(width|height|viewBox)\s*=\s*["']([^"']{0,99})""", opening))
    box = [*attributes.get("viewBox", "").replace(",", " ").split(), "", "", "", ""]

    def pixels(name: str, otherwise: str) -> float:
        length = re.fullmatch(r"([\d.]+)\s*([a-z]*)", attributes.get(name, "").strip())
        return number(length[1]) * _PIXELS_IN[length[2]] if length and length[2] in _PIXELS_IN else number(otherwise)

    return pixels("width", box[2]), pixels("height", box[3])
