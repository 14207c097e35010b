"""What is kept of an observation, and whether today's still has all of that."""

ANY = "<any>"
EACH = "<each>"

# For people, or free to change: the key must stay, whatever it holds.
_UNPINNED = {"message", "notes", "fix", "prompt", "warnings", "file", "states"}
# These hold names from the rules, or a value that may be absent, and not keys of ours.
_OPAQUE = {"units", "state", "markers", "value", "arguments", "keys", "needs_map", "stopped", "situation"}


def values(found):
    """All but the wording."""
    if isinstance(found, dict):
        return {key: ANY if key in _UNPINNED else values(value) for key, value in found.items()}
    return [values(each) for each in found] if isinstance(found, list | tuple) else found


def keys(found):
    """Only the keys. Those of a list are the ones that all its items have."""
    if isinstance(found, dict):
        return {key: ANY if key in _OPAQUE else keys(value) for key, value in found.items()}
    if isinstance(found, list) and found and all(isinstance(each, dict) for each in found):
        return {EACH: _shared([keys(each) for each in found])}
    return ANY


def _shared(shapes):
    if not all(isinstance(shape, dict) for shape in shapes):
        return ANY
    common = [key for key in shapes[0] if all(key in shape for shape in shapes)]
    return {key: _shared([shape[key] for shape in shapes]) for key in common} if common else ANY


def departures(pinned, found, place=""):
    """Each place where `found` lacks what was pinned. An object may have gained keys."""
    if pinned == ANY:
        return
    if isinstance(pinned, dict) and EACH in pinned and isinstance(found, list):
        for index, each in enumerate(found):
            yield from departures(pinned[EACH], each, f"{place}[{index}]")
    elif isinstance(pinned, dict) and isinstance(found, dict):
        for key, value in pinned.items():
            yield from departures(value, found[key], f"{place}.{key}") if key in found else [f"{place}.{key} is gone"]
    elif isinstance(pinned, list) and isinstance(found, list | tuple):
        for index, (value, each) in enumerate(zip(pinned, found, strict=False)):
            yield from departures(value, each, f"{place}[{index}]")
        if len(pinned) != len(found):
            yield f"{place} had {len(pinned)} items, and has {len(found)}"
    elif pinned != found or type(pinned) is not type(found):
        yield f"{place} was {pinned!r:.200}, and is {found!r:.200}"
