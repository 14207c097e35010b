"""Lets the tests of one process share the checking and lowering of large rulebooks, which is most of what many cost.

Nothing is shared unless the text of every file, and the units of every scenario, are the same. Small rulebooks are
never shared, so use one of those in a test that patches the checker or the generator.
"""

from rulesdsl.engine.lower import module, rulebook
from rulesdsl.play import game_start
from rulesdsl.project import load

_SMALLEST = 30_000  # characters
_MOST_KEPT = 20


class _Shared:
    """One checked rulebook, with what has been made of it."""

    def __init__(self, check_book, layers, cast_of):
        self.casts, self.made = {}, {}
        self.checked = check_book(layers, lambda *asked: self.casts.setdefault(asked, cast_of(*asked)))
        self._dice = set(self.checked.symtab.dice)

    def fits(self, cast_of):
        """An expression may have added a die since."""
        same_casts = all(cast_of(*asked) == cast for asked, cast in self.casts.items())
        return same_casts and set(self.checked.symtab.dice) == self._dice


def _outline(layers):
    def sources(layer):
        return tuple(file.source for file in layer.files)

    return tuple(
        (each.name, each.bases, sources(each), tuple((span, sources(it)) for span, it in each.libraries.items()))
        for layer in layers
        for each in (*layer.all_libraries(), layer)
    )


def share(patch):
    """`patch` is a MonkeyPatch."""
    kept, check_book = {}, load.check_book

    def check_once(layers, cast_of, memo=None):
        size = sum(len(file.source.text) for layer in layers for file in layer.files)
        if memo is not None or size < _SMALLEST:
            return check_book(layers, cast_of, memo)
        shared = kept.pop(key := _outline(layers), None)
        kept[key] = shared = shared if shared and shared.fits(cast_of) else _Shared(check_book, layers, cast_of)
        if len(kept) > _MOST_KEPT:
            del kept[next(iter(kept))]
        return shared.checked

    def once_for_each_book(work):
        def again(book, *rest):
            made = next((each.made for each in list(kept.values()) if each.checked.book is book), {})
            if (work, *rest) not in made:
                made[work, *rest] = work(book, *rest)
            return made[work, *rest]

        return again

    follow_secrets = once_for_each_book(module.follow_secrets)
    patch.setattr(load, "check_book", check_once)
    patch.setattr(rulebook, "lower_book", once_for_each_book(rulebook.lower_book))
    patch.setattr(module, "follow_secrets", follow_secrets)
    patch.setattr(game_start, "follow_secrets", follow_secrets)
