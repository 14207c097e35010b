"""Who is reading a page: a player, who gets the game's words, or an author, who gets the names in the rules.

Every `Voice` and `Narrator` of the workbench is made here. Whatever is given None for one writes for an author.
"""

from collections.abc import Mapping

import attrs

from rulesdsl.book.schema import Schema
from rulesdsl.engine.program import Program
from rulesdsl.engine.worlds import RunWorld
from rulesdsl.play.session import Session
from rulesdsl.play.telling.narrator import Narrator
from rulesdsl.play.telling.sayer import Sayer, World
from rulesdsl.play.telling.unit_names import sayer_for
from rulesdsl.play.views.side_view import View
from rulesdsl.wording.catalogue import Catalogue
from rulesdsl.wording.voice import Voice


@attrs.frozen
class Reader:
    """It comes with each request."""

    author: bool = False
    language: str = ""


@attrs.frozen
class Interpreter:
    """Speaks to one reader, with one rulebook's translations."""

    author: bool
    catalogue: Catalogue

    def voice(self, schema: Schema, names: Mapping[str, str] | None = None) -> Voice | None:
        """For the rules alone, or with a scenario's `names`."""
        return None if self.author else Voice(schema, names or {}, self.catalogue)

    def voice_in(self, program: Program, world: RunWorld, routine: str = "") -> Voice | None:
        """For a world in which nothing has been run yet. `routine` is the flowchart that will be."""
        return None if self.author else self.sayer(program, lambda: world, routine).voice

    def sayer(self, program: Program, world: World, routine: str = "") -> Sayer:
        """For a player alone."""
        return sayer_for(program, world, self.catalogue, routine)

    def narrator(self, session: Session, view: View | None = None) -> Narrator | None:
        return None if self.author else Narrator(session, view, self.catalogue)

    def title(self, text: str) -> str:
        """Of a layer or a scenario."""
        return text and self.catalogue.gettext(text)


PLAYER = Reader()
