"""What a finished student's own results showed.

A course may word it under `[recap]` in its texts. A sentence names its figures as
`{exercise[metric]}` or `{exercise[metric subject]}`, and is left out unless all were measured.
"""

import contextlib
from collections.abc import Iterator

from featurekit.engine.results import ExerciseResult, Result
from featurekit.text import Lang, catalogue, say, say_if_any


def _figures(exercise: ExerciseResult) -> dict[str, str]:
    return {f"{x.metric} {x.subject}".strip(): f"{x.yours:z.3f}" for x in exercise.measurements}


def recap_sentences(result: Result, lang: Lang) -> dict[str, str]:
    """The course's own, by key. One is empty if the result lacks a figure that it names."""
    figures = {name: _figures(exercise) for name, exercise in result.exercises.items()}
    sentences = {key: "" for key in catalogue(lang) if key.startswith("recap.")}
    for key in sentences:
        with contextlib.suppress(LookupError, ValueError):
            sentences[key] = say(key, lang, **figures)
    return sentences


def _named_with_figures(exercise: ExerciseResult) -> str:
    figures = ", ".join(f"{name} = {value}" for name, value in _figures(exercise).items())
    return f"`{exercise.name}`" + (figures and f" ({figures})")


def _file_by_file(result: Result, lang: Lang) -> Iterator[str]:
    for file in dict.fromkeys(exercise.file for exercise in result.exercises.values()):
        title = say_if_any(f"file.{file}.title", lang).rstrip(".") or file
        own = (_named_with_figures(x) for x in result.exercises.values() if x.file == file)
        yield f"{title}: {', '.join(own)}."


def recap_lines(result: Result, lang: Lang) -> list[str]:
    """A heading and a list, not wrapped, with code in backticks. Empty until all is passed."""
    if result.next_unsolved or not result.exercises:
        return []
    worded = list(filter(None, recap_sentences(result, lang).values()))
    heading = say("summary.recap" if worded else "summary.built", lang)
    return [heading, *(f"- {line}" for line in worded or _file_by_file(result, lang))]
