"""An audit's report as text, as JSON and as a page."""

import json
from collections import defaultdict
from collections.abc import Sequence

from featurekit.auditor.report import UNCHECKED, AuditFinding, Report
from featurekit.reports.terminal import evidence_blocks, wrapped
from featurekit.text import Lang, say

FORMAT = 1
COLUMNS_NAMED = 8


def _grouped(findings: Sequence[AuditFinding], lang: Lang) -> list[tuple[AuditFinding, str]]:
    """One finding of each kind, with a line that names the other columns that have it."""
    groups = defaultdict(list)
    for each in findings:
        own = each.change if each.id == UNCHECKED else each.params.get("forbidden")
        groups[each.id, own].append(each)
    grouped = []
    for first, *others in groups.values():
        names = ", ".join(f"`{each.column}`" for each in others[:COLUMNS_NAMED])
        if len(others) > COLUMNS_NAMED:
            names += " " + say("audit.more", lang, count=len(others) - COLUMNS_NAMED)
        grouped.append((first, say("audit.also", lang, columns=names) if others else ""))
    return grouped


def _verdict(report: Report, lang: Lang) -> str:
    count = len({each.column for each in report.findings})
    return say(f"audit.verdict.{report.verdict}", lang, count=count)


def _harm(report: Report, lang: Lang) -> str:
    if not (harm := report.harm):
        return ""
    scores = {"train": f"{harm.train:z.2f}", "held_out": f"{harm.held_out:z.2f}"}
    return say("audit.harm", lang, metric=harm.metric, **scores)


def audit_text(report: Report, lang: Lang) -> str:
    def labelled(label: str, text: str) -> str:
        return wrapped(f"{say(label, lang)}: {text}")

    blocks = []
    for finding, also in _grouped(report.findings, lang):
        blocks += [wrapped(f"{finding.id}: {finding.say(lang)} {also}")]
        blocks += [labelled("audit.proof-title", finding.say_proof(lang))]
        blocks += evidence_blocks(finding.evidence, lang)
        blocks += [labelled("audit.cure-title", finding.say_cure(lang))]
    for note, also in _grouped(report.notes, lang):
        blocks += [wrapped(say("summary.note", lang, text=f"{note.say(lang)} {also}"))]
    blocks += [labelled("audit.harm-title", _harm(report, lang))] if report.harm else []
    work = say("audit.work", lang, calls=report.calls, rows=report.rows)
    return "\n\n".join([*blocks, f"{work}\n{_verdict(report, lang)}"])


def audit_json(report: Report, lang: Lang) -> str:
    def entry(each: AuditFinding) -> dict[str, object]:
        words = {
            "message": each.say(lang),
            "proof": each.say_proof(lang),
            "cure": each.say_cure(lang),
        }
        return {"id": each.id, "column": each.column, **words, "evidence": each.evidence}

    document = {
        "format": FORMAT,
        "verdict": report.verdict,
        "findings": [*map(entry, report.findings)],
        "notes": [*map(entry, report.notes)],
        "harm": report.harm,
        "calls": report.calls,
        "rows": report.rows,
    }
    return json.dumps(document, default=vars, ensure_ascii=False, indent=1) + "\n"


def audit_page(report: Report, lang: Lang, subject: str) -> str:
    from featurekit.reports.rendering import render

    return render(
        "audit.html",
        lang,
        report=report,
        subject=subject,
        verdict=_verdict(report, lang),
        findings=_grouped(report.findings, lang),
        notes=_grouped(report.notes, lang),
        harm=_harm(report, lang),
    )
