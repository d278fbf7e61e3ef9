"""`result.json`: written by every front end, and read back by a rerun."""

import json
from dataclasses import replace
from typing import Any

from featurekit.checking.results import (
    Evidence,
    ExerciseResult,
    Finding,
    Grid,
    GridColumn,
    Measurement,
    Note,
    Place,
    Result,
)

FORMAT = 1


def _exercise(exercise: ExerciseResult, lang: str) -> dict[str, Any]:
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
        "measurements": exercise.measurements,
    }


def to_json(result: Result, lang: str, **more: object) -> str:
    document = {
        "format": FORMAT,
        "student": result.student,
        "score": result.score,
        "max_score": result.max_score,
        "seed": result.seed,
        "lang": lang,
        "versions": result.versions,
        "protections": result.protections,
        "student_seconds": round(result.student_seconds, 3),
        **more,
        "notes": [{**vars(note), "message": note.say(lang)} for note in result.notes],
        "exercises": {name: _exercise(each, lang) for name, each in result.exercises.items()},
    }
    return json.dumps(document, default=vars, ensure_ascii=False, indent=1) + "\n"


def _evidence(data: dict[str, Any]) -> Evidence:
    grids = [
        Grid(**grid | {"columns": [GridColumn(**column) for column in grid["columns"]]})
        for grid in data["grids"]
    ]
    places = [Place(**each) for each in data["traceback"]]
    return replace(Evidence(**data), grids=grids, traceback=places)


def _read_exercise(name: str, data: dict[str, Any]) -> ExerciseResult:
    return ExerciseResult(
        name,
        data["file"],
        data["status"],
        data["score"],
        data["max_score"],
        [
            Finding(x["id"], x["kind"], x["params"], _evidence(x["evidence"]), name)
            for x in data["findings"]
        ],
        [Measurement(**each) for each in data["measurements"]],
        data["place"] and Place(**data["place"]),
    )


def from_document(document: dict[str, Any]) -> Result:
    return Result(
        document["student"],
        {name: _read_exercise(name, data) for name, data in document["exercises"].items()},
        document["seed"],
        [Note(x["id"], x["params"], x["needs_a_look"]) for x in document["notes"]],
        document["versions"],
        document["protections"],
        document["student_seconds"],
    )
