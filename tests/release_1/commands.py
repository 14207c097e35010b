"""The command lines that are pinned, and what is observed of each. A case is a few of them, run in order."""

import json
import re
import shlex
import shutil
from dataclasses import dataclass
from pathlib import Path

from tests.release_1 import likeness
from tests.release_1.workspace import DEMOS

_SAID = re.compile(r"«([^{»]*)»")
_MOVES = {"roll": "faces", "draw": "item", "answer": "answer", "fact": "answer", "manual": "answer", "end": "result"}


@dataclass(frozen=True)
class Call:
    """The exit status is always observed, as is whatever the rules say between « and »."""

    line: str
    typed: str = ""  # the lines of a pipe, parted by `;`
    typed_from: tuple[str, str] | None = None  # or else a save, and the side whose answers in it are typed
    only: tuple[str, ...] | None = None  # the JSON keys whose values are pinned, if not all
    save: str = ""  # a save whose moves are pinned
    copy_of: str = ""  # the save that it starts as
    writes: str = ""  # a file that must exist afterwards
    sheet: bool = False  # the output is CSV, and is pinned whole

    def observe(self, run):
        """`run` takes the arguments and the lines of a pipe, and gives the exit status and the output."""
        if self.copy_of:
            shutil.copy(self.copy_of, self.save)
        typed = answers_in(*self.typed_from) if self.typed_from else self.typed.split(";") if self.typed else []
        status, out = run(shlex.split(self.line), typed)
        seen = {"status": status}
        if "--json" in self.line:
            seen["json"] = json.loads(out)
        elif self.typed:
            seen["said"] = _SAID.findall(out)
        if self.sheet:
            seen["sheet"] = out.splitlines()
        if self.save:
            seen["moves"] = moves_in(Path(self.save))
        if self.writes:
            seen["written"] = Path(self.writes).exists()
        return seen

    def pin(self, seen):
        if "json" not in seen:
            return seen
        kept = likeness.values(seen["json"])
        if self.only is not None:
            kept = likeness.keys(seen["json"]) | {key: kept[key] for key in self.only}
        return seen | {"json": kept}


def moves_in(save):
    """Each move still in force. Whether anybody had to be asked for it is left out."""
    entries = []
    for entry in map(json.loads, save.read_text("utf-8").splitlines()[1:]):
        if entry["kind"] == "undo":
            del entries[len(entries) - entry["lines"] :]
        else:
            entries.append(entry)
    moves = (entry for entry in entries if entry["kind"] in _MOVES)
    return [f"{each.get('step', 'end')} {json.dumps(each.get(_MOVES[each['kind']]))}" for each in moves]


def answers_in(save, side):
    """What a person would have typed for that side."""
    entries = map(json.loads, Path(save).read_text("utf-8").splitlines()[1:])
    asked = (each for each in entries if each["kind"] == "answer" and not each.get("forced"))
    return [_word(each["answer"]) for each in asked if each["side"] == side]


def _word(answer):
    if isinstance(answer, list):
        return ", ".join(map(_word, answer)) or "none"
    return "none" if answer is None else "yes" if answer is True else "no" if answer is False else str(answer)


def random_bots(sides):
    return " ".join(f"--bot {side}=random" for side in sides)


def played(name, line, typed="", typed_from=None):
    return Call(f"play {line} --save out/{name}.jsonl", typed, typed_from, save=f"out/{name}.jsonl")


ASK = "user/questions.rules"
EVERYTHING = f"{ASK} everything squad.morale=3"
SUFFER = "examples/fire_results.rules suffer target.tq=5"
VALLEY = "examples/import/valley.rules"
FORD_BOTS = random_bots(["red", "blue"])
POSITION = ("finished", "result", "phase", "waiting_for", "state", "units", "markers", "failures", "stopped")
ESTIMATE = ("outcomes", "n", "seed", "confidence", "interrupted")

CASES = {
    "usage": [Call("--version"), Call("--help"), Call(""), Call("no_such_command"), Call("check --no-such-flag")],
    "check": [
        Call("check examples/bridges --json"),
        Call("check examples/terrain.rules --table --json", only=("errors", "table")),
        Call("check user/faulty.rules --json"),
        Call("check user/faulty.rules --no-color"),
        Call("check no_such_book --json", only=()),
    ],
    "test": [
        Call("test examples/bridges --coverage --json"),
        Call("test user/house.rules --inherited --json"),
        Call("test examples/fire_results.rules --only nine --limit work=1000 --json"),
        Call("test user/failing.rules --json", only=("passed", "failed", "cited")),
        Call("test user/faulty.rules --json"),
    ],
    "eval": [
        Call("eval examples/duel.rules 'fire(1, roll 2d6)' --rolls 5,6 --explain --json"),
        Call("eval examples/duel.rules '[3/2, 4/2, none]' --json"),
        Call("eval examples/duel.rules 'roll 20 of d100' --seed 7 --json"),
        Call("eval examples/duel.rules 'turn + strength[red]' turn=2 strength.red=1 --json"),
        Call("""eval examples/terrain.rules 'march(rifles, hex("0403"))' --scenario examples/terrain.yaml --json"""),
        Call("""eval examples/duel.rules 'choose red "Which?" from [1, 2, 3]' --answers 2 --json"""),
        Call("""eval examples/duel.rules 'choose red "?" any of [n for n in 1..9]' --choices random --seed 3 --json"""),
        Call("eval examples/duel.rules 'roll d6' --rolls 7 --json", only=()),
        Call("eval examples/duel.rules 'roll 9 of d6' --limit dice=8 --json", only=()),
    ],
    "run": [
        Call(
            f"run {EVERYTHING} unattended=yes --rolls 3,4,2,3,5,king --answers yes,queen,[ace,king],4,7,charge,2 --json"
        ),
        Call(f"run {SUFFER} 'hit=S?' --rolls 7,2 --choose convert=yes --json"),
        Call(f"run {ASK} at_the_table squad.morale=3 in_cover=yes 'range_cost(king)=1.5' --json"),
        Call(f"run {ASK} rally squad.morale=3 --json"),
        Call(f"run {ASK} divide by=0 --seed 1 --json"),
        Call(f"run {SUFFER} 'hit=S?' --rolls 7 --json", only=()),
        Call("run examples/duel.rules game --seed 11 --json"),
        Call(
            "run examples/bridges attack 'attackers=[guards]' target=militia guards.hex=0402 --scenario intro"
            " --choices random --seed 2 --json"
        ),
    ],
    "odds": [
        Call(f"odds {SUFFER} 'hit=S?' --choose convert=yes --changes --json"),
        Call(f"odds {SUFFER.replace('=5', '=4..5')} hit=S --best allied --of 'not target.suppressed' --json"),
        Call("odds examples/battle.rules clash attacking=3 defending=2 --json"),
        Call("odds examples/craps.rules pass_line --csv", sheet=True),
        Call("odds examples/craps.rules pass_line --svg"),
        Call("odds examples/duel.rules game --limit states=5 --json", only=()),
        Call(f"odds {ASK} rally squad.morale=3 --json"),
        Call(
            "odds frozen/tcs_demo area_fire --scenario range 'firers=[rifles]' 'stack=[target]' --of target.nerve"
            " --choices random --json"
        ),
    ],
    "simulate": [
        Call("simulate examples/duel.rules game -n 200 --seed 1 --json"),
        Call("simulate examples/duel.rules game -n 200 --seed 1 --jobs 2 --of turn --json"),
        Call("simulate examples/duel.rules game -n 50 --seed 1 --against user/house.rules --json"),
        Call(f"simulate examples/ford.rules game {FORD_BOTS} -n 20 --seed 1 --json", only=ESTIMATE),
        Call(f"simulate examples/ford.rules game {FORD_BOTS} --seed 1 --show 3"),
        Call(f"simulate {SUFFER} hit=S --choices random --changes -n 100 --seed 4 --json"),
        Call("simulate examples/craps.rules pass_line -n 100 --seed 1 --csv", sheet=True),
        Call("simulate examples/craps.rules pass_line -n 10 --svg"),
        Call(f"simulate {ASK} rally squad.morale=3 -n 3 --seed 1 --json"),
    ],
    "diff": [
        Call("diff examples/fire_errata.rules --all --effort 2 --json", only=("verdict", "old", "new")),
        Call("diff examples/duel.rules examples/duel.rules --json", only=("verdict", "changes", "witnesses")),
        Call("diff examples/duel.rules user/house.rules --markdown"),
        Call("diff examples/duel.rules user/house.rules --html"),
        Call("diff examples/duel.rules user/faulty.rules --json", only=()),
        played("duel", "examples/duel.rules --seed 2"),
        Call("diff examples/duel.rules user/house.rules --game out/duel.jsonl --json"),
        Call("diff examples/duel.rules examples/duel.rules --game out/duel.jsonl --json"),
        Call("replay out/duel.jsonl --rules user/house.rules --json", only=("finished", "result", "state")),
        Call("replay out/duel.jsonl --full"),
        Call("replay user/cost.csv --json", only=()),
    ],
    "fuzz": [
        Call("fuzz examples/ford.rules -n 5 --seed 1 --saves out --json", only=("games", "failures", "seed")),
        Call("fuzz user/failing.rules -n 2 --seed 1 --saves out --json", only=("games", "seed")),
    ],
    "fmt": [
        Call("fmt --check user/failing.rules --json", only=("changed", "unchanged", "errors")),
        Call("fmt --diff user/failing.rules"),
        Call("fmt --check frozen/gts_overstack"),
    ],
    "new": [
        Call("new out/mine", writes="out/mine"),
        Call("test out/mine"),
        Call("new out/mine"),
        Call("new out/my_errata --extends examples/bridges"),
    ],
    "doc": [
        Call("doc examples/bridges -o out/aids.html", writes="out/aids.html"),
        *(Call(f"doc examples/bridges attack --format {form}") for form in ("html", "svg", "mermaid", "dot")),
        Call("doc examples/bridges no_such_flowchart"),
    ],
    "show": [Call("show examples/bridges @4.4 --json"), Call("show examples/bridges @4.9 --json", only=("rules",))],
    "chart": [
        Call("chart user/open_chart.rules --json"),
        Call("chart user/open_chart.rules cost --blank out/blank.xlsx --json", writes="out/blank.xlsx"),
        Call("chart user/open_chart.rules --fill user/cost.csv -o out/filled.rules --json"),
        Call("chart user/open_chart.rules --fill user/cost.csv -o out/filled.rules"),
        Call("chart user/open_chart.rules --fill user/cost.csv --output out/filled.rules --force"),
        Call("eval out/filled.rules '[cost(g, w) for g in [clear, woods] for w in [true, false]]' --json"),
    ],
    "import": [
        Call(f"import counters {VALLEY} examples/import/counters.csv --enum Counter -o out/mix.rules"),
        Call("import grid out/mix.rules examples/import/ground.csv --code W=woods -o out/dawn.yaml"),
        Call("import units out/mix.rules examples/import/forces.csv --kind Piece --column Notes= -o out/dawn.yaml"),
        Call("run out/mix.rules rally piece=guards --scenario out/dawn.yaml --rolls 1 --json", only=("units",)),
        Call("""eval out/mix.rules '[hex("0302").elevation, Mortars.speed]' --scenario out/dawn.yaml --json"""),
        Call("import tiled out/mix.rules examples/import/valley.tmx --list"),
        Call("import tiled out/mix.rules examples/import/valley.tmx --tile 3=lake -o out/dawn.yaml"),
        Call("import tiled out/mix.rules examples/import/valley.tmx --tile 3=lake -o out/dawn.yaml --force"),
        Call("""eval out/mix.rules 'hex("0402").terrain' --scenario out/dawn.yaml --json"""),
        *(
            Call(f"import grid {VALLEY} examples/import/ground.csv --code W=woods --layout {layout}")
            for layout in ("even-columns-low", "odd-columns-low", "even-rows-right", "odd-rows-right")
        ),
    ],
    "step, by name": [
        Call(f"step {EVERYTHING}", "3 4;2 3 5;king;yes;queen;ace, king;4;done;7;charge;2"),
        Call(f"step {EVERYTHING}", "c;12;5 5 4;jack;n;none;all;-1;;0;hold"),
    ],
    "step, by number": [Call(f"step {EVERYTHING}", "c;7;2 2 2;ace;y;2;1, 3;1;;1;2")],
    "step, with our dice": [
        Call(f"step {EVERYTHING} --seed 5", "c;;roll;draw;no;ace;none;0;;0;hold"),
        Call(f"step {EVERYTHING} --seed 5", "auto;c;no;ace;none;0;;0;hold"),
    ],
    "step, with commands": [
        Call(f"step {EVERYTHING}", "n;3 4;2 3 5;i;king;undo 2;where;show total;/next;ace;o;yes;king;quit"),
        Call(f"step {EVERYTHING} --break several --rolls 1,1,2,2,2,ace --answers no --choose pick=king", "c;c;queen"),
        Call(f"step {EVERYTHING}", "13;banana;2;2 3 5;king;q"),
    ],
    "step, at the table": [
        Call(f"step {ASK} at_the_table", "c;4;yes;1.5"),
        Call(f"step {ASK} at_the_table --table", "c;4;;no;1/2"),
        Call("step user/told.rules suffer target.tq=5", "S?;no;7;yes;2"),
        Call(f"step {ASK} rally squad.morale=3", "c"),
        Call(f"step {ASK} divide by=0", "3"),
    ],
    "play, piped": [
        played("typed", f"{ASK} --own-dice", "3 4;2 3 5;king;yes;queen;ace, king;4;;7;charge;2"),
        played("numbered", f"{ASK} --seed 3 --auto-dice", "yes;2;1, 3;5;;1;back;1;hold"),
        played("noughts", "examples/tic_tac_toe.rules", "1;1;1;1;1;1;1"),
        played("ford", "examples/ford.rules --bot blue=random --seed 1", "0201;map;units;state;log;reds;why;hold"),
        Call("play examples/duel.rules --no-save --seed 1"),
        Call("play examples/duel.rules --resume"),
    ],
    "play, beside the cardboard": [played("table", "examples/duel.rules --table", "red_acts;6 6;lull;red_acts;7")],
    "a user's rulebook": [
        Call("check user/game_a --json"),
        Call("test user/game_a --json"),
        played("game_a", f"user/game_a {FORD_BOTS} --seed 1 turn=6"),
        played("game_a_piped", "user/game_a --bot blue=random --seed 1 turn=6", typed_from=("out/game_a.jsonl", "red")),
    ],
}

for demo, sides in DEMOS.items():
    unfinished = f"saves/{demo}_unfinished.jsonl"
    CASES[f"{demo}, seeded"] = [played(demo, f"frozen/{demo} {random_bots(sides)} --seed 1")]
    CASES[f"{demo}, a finished save"] = [
        Call(f"replay saves/{demo}_finished.jsonl --json", only=(*POSITION, "recoveries"))
    ]
    CASES[f"{demo}, an unfinished save"] = [
        Call(
            f"play out/{demo}_resumed.jsonl {random_bots(sides)}", save=f"out/{demo}_resumed.jsonl", copy_of=unfinished
        ),
    ]
    if demo == "gts_demo":  # in the others a lone option may depend on a secret, and release 1 was wrong not to ask
        line, answers = f"frozen/{demo} --bot {sides[1]}=random --seed 3", (f"saves/{demo}_finished.jsonl", sides[0])
        CASES[f"{demo}, piped"] = [played(f"{demo}_piped", line, typed_from=answers)]
