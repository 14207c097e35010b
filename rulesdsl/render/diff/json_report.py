"""Serialises all that `diff` found, for `--json`."""

from collections.abc import Iterator
from typing import Any

import attrs

from rulesdsl.analysis.diff.behaviour.findings import Findings
from rulesdsl.analysis.diff.broken_examples import BrokenExample
from rulesdsl.analysis.diff.changes import Change, How, WordingChange
from rulesdsl.analysis.diff.comparison import Comparison
from rulesdsl.analysis.diff.errata import VersionTitle
from rulesdsl.analysis.diff.groups.model import ChangeVerdict, Group
from rulesdsl.analysis.diff.stale_layers import LayerReview
from rulesdsl.base.source import Span
from rulesdsl.render.diff.in_play import in_play

_GRAVITY = list(ChangeVerdict)


def document(comparison: Comparison) -> dict[str, Any]:
    errata, findings = comparison.errata, comparison.findings
    return {
        "verdict": str(findings.verdict),
        "old": _version_title(errata.old),
        "new": _version_title(errata.new),
        "changes": _changes(comparison),
        "groups": [_group(comparison, each) for each in comparison.groups],
        "witnesses": [witness.to_json() for witness in findings.witnesses],
        "doubts": [doubt.to_json() for doubt in findings.doubts],
        "proved": list(findings.proved),
        "wording": [attrs.asdict(each) | _judged(comparison, each) for each in errata.wording],
        "supporting": [entry | _judged(comparison, each) for each in errata.supporting for entry in _entries(each)],
        "examples": {"run": errata.breakage.run, "broken": [_broken(each) for each in errata.breakage.broken]},
        "layers": [_layer(layer) for layer in errata.layers],
    }


def _group(comparison: Comparison, group: Group) -> dict[str, Any]:
    findings = group.findings or Findings()
    return {
        "verdict": str(group.verdict),
        "names": list(group.names),
        "cites": list(group.cites),
        "in_play": list(filter(None, in_play(comparison, group))),
        "witnesses": list(map(comparison.findings.witnesses.index, findings.witnesses)),
        "doubts": [each.to_json() for each in findings.doubts],
    }


def _judged(comparison: Comparison, change: Change | WordingChange) -> dict[str, Any]:
    group = comparison.group_of.get(change)
    return {"verdict": group and str(group.verdict), "group": group and comparison.groups.index(group)}


def _changes(comparison: Comparison) -> list[dict[str, Any]]:
    """Each entry names a declaration or a step, so a field, member or attribute is a part of its owner's entry."""
    errata = comparison.errata
    entries: dict[tuple[str, str, str], dict[str, Any]] = {}
    parts: list[tuple[str, str, dict[str, Any]]] = []
    for change in errata.changes:
        for entry in _entries(change):
            entry |= {"touches": attrs.asdict(errata.touched[change]), **_judged(comparison, change)}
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
        gravest = min((it for it in (entry, part) if "verdict" in it), key=lambda it: _GRAVITY.index(it["verdict"]))
        entry |= {key: gravest[key] for key in ("verdict", "group")}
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
