"""Serialises all that `diff` found, for `--json`."""

from collections.abc import Iterator
from typing import Any

import attrs

from rulesdsl.analysis.diff.behaviour.findings import Findings
from rulesdsl.analysis.diff.broken_examples import BrokenExample
from rulesdsl.analysis.diff.changes import Change, How
from rulesdsl.analysis.diff.errata import Errata, VersionTitle
from rulesdsl.analysis.diff.stale_layers import LayerReview
from rulesdsl.base.source import Span


def document(errata: Errata, findings: Findings) -> dict[str, Any]:
    return {
        "verdict": str(findings.verdict),
        "old": _version_title(errata.old),
        "new": _version_title(errata.new),
        "changes": _changes(errata),
        "witnesses": [witness.to_json() for witness in findings.witnesses],
        "doubts": [doubt.to_json() for doubt in findings.doubts],
        "proved": list(findings.proved),
        "wording": [attrs.asdict(each) for each in errata.wording],
        "supporting": [entry for change in errata.supporting for entry in _entries(change)],
        "examples": {"run": errata.breakage.run, "broken": [_broken(each) for each in errata.breakage.broken]},
        "layers": [_layer(layer) for layer in errata.layers],
    }


def _changes(errata: Errata) -> list[dict[str, Any]]:
    """Each entry names a declaration or a step, so a field, member or attribute is a part of its owner's entry."""
    entries: dict[tuple[str, str, str], dict[str, Any]] = {}
    parts: list[tuple[str, str, dict[str, Any]]] = []
    for change in errata.changes:
        for entry in _entries(change):
            entry |= {"touches": attrs.asdict(errata.touched[change])}
            if change.owner:
                parts.append((*change.owner, entry))
            else:
                entries[entry["kind"], entry["name"], entry["change"]] = entry
    for noun, name, part in parts:
        blank: dict[str, Any] = {"title": None, "cites": [], "old": None, "new": None, "details": []}
        blank |= {"file": part["file"], "line": part["line"], "touches": dict.fromkeys(part["touches"], ())}
        how = str(How.CHANGED)
        entry = entries.setdefault((noun, name, how), {"name": name, "change": how, "kind": noun, **blank})
        entry["parts"] = [*entry.get("parts", ()), part]
        entry["cites"] = list(dict.fromkeys([*entry["cites"], *part["cites"]]))
        entry["touches"] = {
            key: list(dict.fromkeys([*touched, *part["touches"][key]])) for key, touched in entry["touches"].items()
        }
    return list(entries.values())


def _version_title(version: VersionTitle) -> dict[str, Any]:
    return {"book": version.spec, "title": version.title, "version": version.version or None}


def _place(span: Span | None) -> dict[str, Any]:
    return {"file": span.source.name if span else None, "line": span.line if span else None}


def _entries(change: Change) -> Iterator[dict[str, Any]]:
    """What was both renamed and edited has an entry for each."""
    about = {"kind": str(change.noun), "title": change.about.title or None, "cites": list(change.cites)}
    about |= _place(change.about.span)
    if change.how is How.RENAMED:
        renamed = {"name": change.name, "change": str(How.RENAMED), "from": change.old_name}
        yield renamed | about | {"old": change.old_name, "new": change.name, "details": []}
        if not change.edited:
            return
    how = How.CHANGED if change.how is How.RENAMED else change.how
    details = [{**attrs.asdict(detail), "change": str(detail.how)} for detail in change.details]
    yield {"name": change.name, "change": str(how), **about, "old": change.old, "new": change.new, "details": details}


def _broken(broken: BrokenExample) -> dict[str, Any]:
    return {
        "example": broken.title,
        "cites": list(broken.about.cites),
        **_place(broken.about.span),
        "passed_before": broken.passed,
        "in_new_version": broken.carried,
        "failures": [failure.to_json() for failure in broken.failures],
    }


def _layer(layer: LayerReview) -> dict[str, Any]:
    overrides = [
        {
            "name": each.name,
            "kind": each.what,
            **_place(each.span),
            "beneath": [{"name": change.name, "change": str(change.how)} for change in each.changes],
            "applies": each.applies,
            "errors": [fault.to_json() for fault in each.faults],
        }
        for each in layer.stale
    ]
    return {"name": layer.name, "overrides": overrides}
