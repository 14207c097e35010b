"""`rulesdsl diff --game`: reports where other rules would have changed a saved game."""

from rulesdsl.analysis.diff.renames.names import NameRole, declared
from rulesdsl.analysis.diff.versions import Versions
from rulesdsl.base.lists_and_plurals import counted
from rulesdsl.cli import output
from rulesdsl.formats.save_files import read_save
from rulesdsl.play.saves.divergence import first_turning
from rulesdsl.project.project import Project


def report_turning(path: str, old: Project, new: Project, versions: Versions, as_json: bool) -> int:
    """Gives the exit status. Raises RulesError."""
    steps = (
        name for name in declared(versions.original) if name.role in (NameRole.ROUTINE, NameRole.ACTION, NameRole.STEP)
    )
    turning = first_turning(
        read_save(path), old, new, {str(name): str(versions.renames.to_new(name)) for name in steps}
    )
    if as_json:
        moment = turning and {
            "moves": turning.moves,
            "phase": turning.phase,
            "step": turning.step,
            "cites": turning.cites,
            "message": turning.why,
            "values": [{"name": name, "old": was, "new": now} for name, was, now in turning.values],
        }
        output.emit({"game": path, "changed": turning is not None, "moment": moment})
    elif turning is None:
        output.say("The game would have gone just as it did.", bold=True, fg="green")
    else:
        output.say(f"The game would have changed after {counted(turning.moves, 'move')}.", bold=True)
        place = " > ".join([*turning.phase, *([f"`{turning.step}`"] if turning.step else [])])
        print(output.styled(f"  in {place or 'its opening'}") + output.cites(turning.cites))
        output.say(f"  {turning.why}")
    return 0 if turning is None else 1
