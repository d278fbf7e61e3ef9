"""`result.json`: written by every front end, and read back by a rerun."""

import json
from typing import Any

import msgspec

from featurekit.engine.results import (
    ExerciseResult,
    Result,
)
from featurekit.text import Lang

FORMAT = 1


def _fields(value: object) -> dict[str, Any]:
    return {name: x for name, x in vars(value).items() if x or name != "cell_title"}


def _exercise(exercise: ExerciseResult, lang: Lang) -> dict[str, Any]:
    findings = [
        {
            "id": x.id,
            "kind": x.kind,
            "message": x.say(lang),
            "params": x.params,
            "evidence": x.evidence,
        }
        for x in exercise.findings
    ]
    return {
        "status": exercise.status,
        "score": exercise.score,
        "max_score": exercise.max_score,
        "findings": findings,
        "file": exercise.file,
        "place": exercise.place,
        "measurements": [
            {"ruler": x.metric, "subject": x.subject, "yours": x.yours, "expected": x.expected}
            for x in exercise.measurements
        ],
    }


def to_json(result: Result, lang: Lang, **more: object) -> str:
    document = {
        "format": FORMAT,
        "student": result.student,
        "score": result.score,
        "max_score": result.max_score,
        "seed": result.seed,
        "lang": str(lang),
        "versions": result.versions,
        "protections": result.protections,
        "student_seconds": round(result.student_seconds, 3),
        **more,
        "notes": [{**vars(note), "message": note.say(lang)} for note in result.notes],
        "exercises": {name: _exercise(each, lang) for name, each in result.exercises.items()},
    }
    return json.dumps(document, default=_fields, ensure_ascii=False, indent=1) + "\n"


def from_document(document: dict[str, Any]) -> Result:
    exercises = {
        name: data
        | {
            "name": name,
            "findings": [each | {"exercise": name} for each in data["findings"]],
            "measurements": [each | {"metric": each["ruler"]} for each in data["measurements"]],
        }
        for name, data in document["exercises"].items()
    }
    return msgspec.convert(document | {"exercises": exercises}, Result)
