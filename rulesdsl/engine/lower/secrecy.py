"""Which decisions have options that depend on a secret. Skipping one of those unasked would give the secret away."""

from collections import defaultdict
from collections.abc import Iterator

from rulesdsl.book import code
from rulesdsl.book.model import Book, Flowchart, Menu
from rulesdsl.engine.lower.survey import Survey


class Secrecy:
    """Follows secrets through locals and arguments. What is drawn, rolled or chosen is not itself a secret."""

    def __init__(self, book: Book, survey: Survey) -> None:
        self._book = book
        self._survey = survey
        self._tainted: dict[str, set[int]] = defaultdict(set)
        flowcharts = {name: each for name, each in book.routines.items() if isinstance(each, Flowchart | Menu)}
        if not any(survey.of(each).secret for each in flowcharts.values()):
            return
        flows = {name: list(self._flows(name, each)) for name, each in flowcharts.items()}
        pending = dict.fromkeys(flows)  # the routines that may have more to pass on
        while pending:
            name, _ = pending.popitem()
            for value, holder, local in flows[name]:
                if local.number not in self._tainted[holder] and self.touches(name, value):
                    self._tainted[holder].add(local.number)
                    pending[holder] = None

    def touches(self, routine: str, value: code.Node) -> bool:
        tainted = self._tainted[routine]
        if self._survey.of(value).secret:
            return True
        locals_ = (node.local.number for node in code.walk(value) if isinstance(node, code.Variable))
        return bool(tainted) and not tainted.isdisjoint(locals_)

    def _flows(self, name: str, routine: Flowchart | Menu) -> Iterator[tuple[code.Expr, str, code.Local]]:
        """Each value that goes into a local, with that local and its routine."""
        for node in code.walk(routine):
            flows: list[tuple[code.Expr, str, code.Local]] = []
            match node:
                case code.Let(local, value) | code.For(local, value) | code.Assign(code.Variable(local), value):
                    flows = [(value, name, local)]
                case code.Call(callee, arguments, True):
                    inputs = self._book.routines[callee].inputs
                    flows = [(argument.value, callee, inputs[argument.index].local) for argument in arguments]
            yield from (flow for flow in flows if not self._survey.of(flow[0]).effect)
