"""The facade that commands use: loads, checks and compiles on demand, and imports the compiler only on a cache miss."""

import functools
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import attrs

from rulesdsl.base import reader_warnings
from rulesdsl.base.diagnostics import Code, Diagnostic, RulesError, errors_in
from rulesdsl.base.fixes import Remedy, did_you_mean
from rulesdsl.base.lists_and_plurals import listing
from rulesdsl.base.source import Source
from rulesdsl.book.schema import Form, Schema, Signature
from rulesdsl.book.types import Type
from rulesdsl.book.vocabulary import Verb
from rulesdsl.engine.pauses import Frame
from rulesdsl.engine.program import Compiled, Mode, Program
from rulesdsl.formats.typed_values import bare
from rulesdsl.kernel.setup import Setup
from rulesdsl.project import cache
from rulesdsl.project.files import DISK, Files
from rulesdsl.project.find import warn_of_parts_left_out
from rulesdsl.project.manifest import Manifest, UsedLibrary

if TYPE_CHECKING:
    from rulesdsl.book.check import Checked
    from rulesdsl.book.code import Expr, Local
    from rulesdsl.book.model import Book
    from rulesdsl.formats.prose.passages import Passages
    from rulesdsl.project.load import Loaded
    from rulesdsl.project.translations import Translations

RUNNABLE = (Form.FLOWCHART, Form.SEQUENCE, Form.ACTION)
GAME = "game"  # the sequence that is a whole game
FIRST_SCENARIO = "intro"  # where it starts, unless another is named


class Project:
    """Whatever needs the rules to be sound raises RulesError, with every error, if they are not."""

    def __init__(self, spec: str, files: Files = DISK) -> None:
        self.spec = spec
        self.files = files
        self.caches_programs = files is DISK
        self.caches_checked = False  # that takes time, so it is for commands that people give again and again
        self._programs: dict[Mode, Program] = {}
        self._recalled: Manifest | None = None

    @functools.cached_property
    def loaded(self) -> "Loaded":
        from rulesdsl.project.load import load_book

        # New code for a program from the cache, an expression say, must come from the same rules as that program.
        if self._recalled is not None and not self._recalled.is_current():
            raise RulesError(Diagnostic("the rulebook has been edited since it was loaded", fix="start again"))
        loaded = load_book(self.spec, files=self.files)
        if self.files is DISK:  # apart from the load, so that no cache entry depends on the files around it
            warn_of_parts_left_out(DISK, loaded.order.roots.values())
        return loaded

    @property
    def book(self) -> "Book":
        if self.loaded.book is None:
            raise RulesError(*errors_in(self.loaded.diagnostics))
        return self.loaded.book

    @property
    def checked(self) -> "Checked":
        assert self.book and self.loaded.checked
        return self.loaded.checked

    @functools.cached_property
    def _for_new_code(self) -> "Checked":
        """All that is needed to check and lower an expression. Unlike `checked`, it can come from the cache."""
        if self._recalled and "loaded" not in vars(self) and (found := cache.recall_checked(self.spec, self._recalled)):
            return found
        checked = self.checked
        if self.caches_checked and self.files is DISK:
            cache.remember_checked(self.spec, self.loaded.manifest, checked)
        return checked

    @property
    def rules(self) -> "Book":
        """As `book`, for whoever needs no examples and no `words`. It is quicker to come by."""
        book = self._for_new_code.book
        assert book
        return book

    @functools.cached_property
    def passages(self) -> "Passages":
        """The prose. It is read apart from the rules, so no program, cache entry or save depends on it."""
        from rulesdsl.project.prose import read_passages

        return read_passages(*self._places())

    @property
    def translations(self) -> "Translations":
        from rulesdsl.project.translations import Translations

        return Translations(*self._places())

    def _places(self) -> tuple[Files, Mapping[str, str], Sequence[UsedLibrary]]:
        """Where the prose and the catalogues are: the file or folder of each layer, and the file of each library."""
        known = self._recalled or self.loaded.order
        return self.files, dict(known.roots), known.libraries

    @property
    def schema(self) -> Schema:
        return next(iter(self._programs.values())).schema if self._programs else self.book.schema

    def program(self, mode: Mode) -> Program:
        if mode not in self._programs:
            if self.files is DISK and "loaded" not in vars(self) and (recalled := cache.recall(self.spec, mode)):
                self._recalled, compiled = recalled
                reader_warnings.post(self._recalled.warnings)
                warn_of_parts_left_out(DISK, dict(self._recalled.roots).values())
            else:
                compiled = self._compiled(mode)
            self._programs[mode] = Program(compiled)
        return self._programs[mode]

    def _compiled(self, mode: Mode) -> Compiled:
        book, manifest = self.book, self.loaded.manifest
        if self.caches_programs and (found := cache.recall_for(self.spec, manifest, mode)):
            return attrs.evolve(found, schema=book.schema)
        from rulesdsl.engine.lower.rulebook import lower_book

        compiled = lower_book(book, mode)
        if self.caches_programs:
            cache.remember(self.spec, manifest, compiled)
        return compiled

    def scenario(self, name_or_path: str | None) -> Setup:
        if name_or_path is None:
            return Setup()
        from rulesdsl.project.scenarios import find_scenario

        return find_scenario(self.schema, name_or_path, self.files)

    def flowcharts(self) -> list[Signature]:
        return [each for each in self.schema.signatures.values() if each.form in RUNNABLE]

    def flowchart(self, name: str) -> Signature:
        found = self.schema.signatures.get(name) or self.schema.signatures.get(bare(name)) or self.titled(name)
        if found and found.form in RUNNABLE:
            return found
        names = [each.name for each in self.flowcharts()]
        if found:
            fix = "name one of its actions" if found.form is Form.MENU else Remedy.EVALUATE.given(name=name)
            raise RulesError(Diagnostic(f"`{name}` is declared with `{found.form}`, so it is no flowchart", fix=fix))
        known = f"there is {listing(names)}" if names else "it has none"
        raise Code.UNKNOWN_NAME.error(f"the rulebook has no flowchart `{name}`", fix=did_you_mean(name, names) or known)

    def titled(self, title: str) -> Signature | None:
        """The flowchart that players know by this title, with or without its brackets, if only one has it."""
        words = self.schema.vocabulary
        titles = {it.name: (words.text(it.name, Verb.NAME) or it.about.title).casefold() for it in self.flowcharts()}
        found = [name for name, each in titles.items() if each and title.casefold() in (each, each.partition(" (")[0])]
        found = [name for name in found if words.sayings(name, Verb.GROUP)] or found  # a helper yields to a procedure
        return self.schema.signatures[found[0]] if len(found) == 1 else None

    def pure(
        self, source: Source, parameters: Sequence[tuple[str, Type]], units: Mapping[str, str]
    ) -> "tuple[Expr, list[Local]]":
        """A checked pure expression, and the locals that stand for the parameters in it."""
        from rulesdsl.book.code import Local

        locals_ = [Local(name, type_, number) for number, (name, type_) in enumerate(parameters)]
        return self._for_new_code.expression(source, locals_, units), locals_

    def function(
        self, program: Program, source: Source, parameters: Sequence[tuple[str, Type]], units: Mapping[str, str]
    ) -> tuple[Callable[..., Any], Type]:
        """A pure expression, as a function of a world and of values for the parameters, and its type."""
        from rulesdsl.engine.lower.rulebook import lower_function

        expression, locals_ = self.pure(source, parameters, units)
        return lower_function(self.rules, program, expression, locals_), expression.type

    def expression(self, program: Program, source: Source, units: Mapping[str, str]) -> tuple[Program, Frame]:
        """An expression that may roll dice and call flowcharts, ready to be run."""
        from rulesdsl.engine.lower.rulebook import lower_run

        return lower_run(self.rules, program, self._for_new_code.expression(source, (), units, effects=True))
