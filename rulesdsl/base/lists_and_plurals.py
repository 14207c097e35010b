"""Helpers for the English of messages: spelling suggestions, lists and plurals."""

from collections.abc import Iterable


def closest(word: str, candidates: Iterable[str]) -> str | None:
    """The candidate that `word` most likely misspells. Case and underscores count for nothing."""
    import difflib  # slow to load, and needed only once something has gone wrong

    by_key = {_key(candidate): candidate for candidate in sorted(candidates) if candidate != word}
    key = _key(word)
    swapped = (key[:i] + key[i + 1] + key[i] + key[i + 2 :] for i in range(len(key) - 1))
    matches = [each for each in (key, *swapped) if each in by_key] or difflib.get_close_matches(key, by_key, 1, 0.66)
    return by_key[matches[0]] if matches else None


def listing(items: Iterable[str], joiner: str = "and", most: int = 12) -> str:
    """`a, b and c`, cut short after `most` items."""
    words = list(items)
    if len(words) > most:
        words = [*words[:most], f"{len(words) - most} more"]
    return f"{', '.join(words[:-1])} {joiner} {words[-1]}" if len(words) > 1 else "".join(words)


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def cited(cites: Iterable[str]) -> str:
    return " ".join(f"@{cite}" for cite in cites)


def _key(word: str) -> str:
    return word[:100].casefold().replace("_", "")
