"""What is observed of the Python API. It runs in the workspace, on whichever `rulesdsl` is imported."""

import inspect
import warnings
from fractions import Fraction
from pathlib import Path

import rulesdsl
from tests.release_1.workspace import DEMOS

WAITING = ("kind", "flowchart", "step", "cites", "side", "options", "low", "high", "defaults")
ANSWERS = ([3, 4], "2 3 5", "king", True, None, ["ace", "queen"], 4, None, "7", "charge", 2)
QUESTIONS = "user/questions.rules"


def surface():
    """Each public name, with its parameters if a program may call it."""
    found = {}
    for name in rulesdsl.__all__:
        thing = getattr(rulesdsl, name)
        found[name] = None if name in ("Rulebook", "Run", "Scenario") else parameters(thing)
        if inspect.isclass(thing):
            for member, value in vars(thing).items():
                if not member.startswith("_"):
                    found[f"{name}.{member}"] = parameters(value) if inspect.isfunction(value) else None
    return found


def parameters(function):
    """Name, kind and whether it is required."""
    return [
        [each.name, each.kind.name, each.default is each.empty and not each.kind.name.startswith("VAR_")]
        for each in inspect.signature(function).parameters.values()
    ]


def typed(value):
    """JSON would not tell a tuple from a list, or a Fraction from a text."""
    return repr(value)


def waiting(run):
    now = run.waiting
    assert now is None or (isinstance(now, rulesdsl.Waiting) and now.prompt and isinstance(now.expects, str))
    return now and {name: typed(getattr(now, name)) for name in WAITING}


def position(run):
    units = {name: {field: typed(value) for field, value in unit.items()} for name, unit in run.units.items()}
    state = {name: typed(value) for name, value in run.state.items()}
    return {
        "waiting": waiting(run),
        "result": typed(run.result),
        "refused": run.refused,
        "units": units,
        "state": state,
    }


def failure(attempt):
    try:
        attempt()
    except rulesdsl.RulesError as error:
        assert str(error) and all(isinstance(each, rulesdsl.Diagnostic) for each in error.diagnostics)
        first = error.diagnostics[0]
        return {"span": first.span and [first.span.line, first.span.column], "json": first.to_json()}
    return "no error"


def every_question():
    book = rulesdsl.load(Path(QUESTIONS))
    run, asked = book.start("everything", {"squad.morale": 3}), []
    for answer in ANSWERS:
        asked.append(waiting(run))
        run.answer(answer)
    trace = [
        {key: value if key in ("file", "prompt") else typed(value) for key, value in event.items()}
        for event in run.trace
    ]
    return {"name": book.name, "flowcharts": book.flowcharts, "asked": asked, "end": position(run), "trace": trace}


def facts():
    run, asked = rulesdsl.load(QUESTIONS).start("at_the_table", table=True), []
    for answer in 4, 1, "yes", Fraction(3, 2):
        asked.append(waiting(run))
        run.answer(answer)
    return {"asked": asked, "end": position(run)}


def dice_undo_and_fork():
    run = rulesdsl.load("examples/duel.rules").start("game", seed=12)
    seen = {"seed": run.seed, "undo at the start": run.undo(), "first": typed(run.roll())}
    fork = run.fork()
    seen["second"], seen["undo"], seen["again"] = typed(run.roll()), run.undo(), typed(run.roll())
    seen["rest"] = [typed(fork.roll()) for _ in iter(lambda: fork.waiting, None)]
    return seen | {"fork": position(fork), "run": position(run)}


def scenarios():
    book = rulesdsl.load("examples/bridges")
    named, by_path = book.scenario("intro"), book.scenario(Path("examples/bridges/intro.yaml"))
    values = {"attackers": ["guards"], "target": "militia", "guards.hex": "0402"}
    return {
        "titles": [named.title, by_path.title],
        "start": position(book.start("attack", values, scenario=named)),
        "of another book": failure(lambda: rulesdsl.load("examples/duel.rules").start("game", scenario=named)),
        "stacked": rulesdsl.load("examples/fire_results.rules+examples/fire_errata.rules").name,
    }


def demo_scenarios():
    """Each as its game starts."""
    found = {}
    for demo in DEMOS:
        book = rulesdsl.load(f"frozen/{demo}")
        for path in sorted(Path("frozen", demo).glob("*.yaml")):
            found[path.as_posix()] = position(book.start("game", scenario=book.scenario(path)))
    return found


def errors():
    book = rulesdsl.load(QUESTIONS)
    run = book.start("divide", {"by": 0})
    return {
        "faulty": failure(lambda: rulesdsl.load("user/faulty.rules")),
        "no book": failure(lambda: rulesdsl.load("no_such_book")),
        "no flowchart": failure(lambda: book.start("no_such_flowchart")),
        "no parameter": failure(lambda: book.start("divide")),
        "bad answer": failure(lambda: run.answer(7)),
        "run-time": failure(lambda: run.answer(1)),
        "left as it was": position(run),
        "refused": position(book.start("rally", {"squad.morale": 3})),
        "is an Exception": issubclass(rulesdsl.RulesError, Exception),
    }


def limits():
    book, tight = rulesdsl.load(QUESTIONS), rulesdsl.Limits(dice=1)
    return {"dice": tight.dice, "over": failure(lambda: book.start("everything", {"squad.morale": 3}, limits=tight))}


def guessed_encoding():
    Path("out/latin.rules").write_bytes('rulebook latin "Großdeutschland für zwei"\n'.encode("cp1252"))
    with warnings.catch_warnings(record=True) as heard:
        warnings.simplefilter("always")
        rulesdsl.load("out/latin.rules")
    return sorted({each.category.__name__ for each in heard})


BEHAVIOUR = (every_question, facts, dice_undo_and_fork, scenarios, demo_scenarios, errors, limits, guessed_encoding)
