"""The catalogues agree with each other, with the exercises and with the model answers."""

import ast
import doctest
import importlib
import re
import string
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from answer_bank import course
from featurekit import text
from featurekit.stubs import stub_files
from featurekit.text import LANGUAGES, read_texts

SOLUTIONS = Path(__file__).parents[1] / "solutions"
TEXTS = Path(text.__file__).parent, course.folder / "text"
EXERCISES = course.exercises
TRANSLATIONS = [lang for lang in LANGUAGES if lang != "en"]
DOCSTRING_WIDTH = 88

every_language = pytest.mark.parametrize("lang", LANGUAGES)
every_translation = pytest.mark.parametrize("lang", TRANSLATIONS)


def catalogue(lang):
    return course.language(lang).texts


def say(key, lang):
    return text.say(key, course.language(lang))


def hints(name, lang):
    return text.hints(name, course.language(lang))


def joined(entry):
    return "\n".join(entry) if isinstance(entry, list) else entry


def differences(lang, extract):
    """The keys for which `extract` sees something else in a translation than in English."""
    english, other = catalogue("en"), catalogue(lang)
    pairs = {
        key: (extract(joined(english[key])), extract(joined(other[key])))
        for key in english.keys() & other.keys()
    }
    return {key: pair for key, pair in pairs.items() if pair[0] != pair[1]}


def docstring_texts(lang):
    return {
        key: entry
        for key, entry in catalogue(lang).items()
        if key.startswith(("file.", "rules.")) or key.endswith(".statement")
    }


def keys_by_file(lang, folder):
    return {path.name: set(read_texts([path])) for path in (folder / lang).glob("*.toml")}


@every_translation
@pytest.mark.parametrize("folder", TEXTS, ids=["engine", "lecture"])
def test_a_translation_has_the_same_files_and_keys(lang, folder):
    english, other = keys_by_file("en", folder), keys_by_file(lang, folder)
    assert other.keys() == english.keys()
    unmatched = {(file, key) for file in english for key in english[file] ^ other[file]}
    assert unmatched == set()


@every_language
@pytest.mark.parametrize("folder", TEXTS, ids=["engine", "lecture"])
def test_no_file_overwrites_a_key_of_another(lang, folder):
    keys = [key for keys in keys_by_file(lang, folder).values() for key in keys]
    assert [key for key in catalogue(lang) if keys.count(key) > 1] == []


@every_translation
def test_a_translation_has_the_same_placeholders(lang):
    def placeholders(entry):
        fields = string.Formatter().parse(entry)
        return {(name, spec, how) for _, name, spec, how in fields if name is not None}

    assert differences(lang, placeholders) == {}


@every_translation
def test_a_translated_task_keeps_its_rules_code_names_and_figures(lang):
    def graded_parts(entry):
        return (
            len(re.findall(r"^- ", entry, re.MULTILINE)),
            set(re.findall(r"`[^`]+`", entry)),
            sorted(re.findall(r"-?\d+(?:\.\d+)?", entry)),
        )

    tasks = docstring_texts("en")
    changed = {key: pair for key, pair in differences(lang, graded_parts).items() if key in tasks}
    assert changed == {}


@every_language
def test_every_exercise_has_a_statement_and_three_hints(lang):
    described = {key.split(".")[1] for key in catalogue(lang) if key.startswith("exercise.")}
    assert described == EXERCISES.keys()
    for name in EXERCISES:
        assert say(f"exercise.{name}.statement", lang), name
        assert len(hints(name, lang)) == len(set(filter(None, hints(name, lang)))) == 3, name


@every_language
def test_every_known_mistake_has_a_wording(lang):
    texts = catalogue(lang)
    unworded = [
        (name, mistake)
        for name, exercise in EXERCISES.items()
        for mistake in [*exercise.mistakes, *exercise.symptoms, *(exercise.minor_leak or ())[:1]]
        if not (texts.get(f"mistake.{name}.{mistake}") or texts.get(f"finding.{mistake}"))
    ]
    assert unworded == []


def squeezed(code):
    return re.sub(r"\s", "", code).replace("'", '"')


def solution_lines():
    """What each line of a model answer computes, without the `return` or `name =` before it."""
    for path in SOLUTIONS.glob("*.py"):
        source = path.read_text(encoding="utf-8")
        for node in ast.walk(ast.parse(source)):
            is_step = isinstance(node, ast.Return | ast.Assign | ast.AugAssign | ast.Expr)
            # A bare name or a docstring gives nothing away.
            if is_step and not isinstance(node.value, ast.Name | ast.Constant | None):
                yield squeezed(ast.get_source_segment(source, node.value))


@every_language
def test_no_hint_or_statement_holds_a_line_of_the_solutions(lang):
    lines = set(solution_lines())
    assert squeezed("price / typical") in lines
    given_away = [
        (key, line)
        for key, entry in catalogue(lang).items()
        if key.startswith(("exercise.", "file."))
        for line in lines
        if line in squeezed(joined(entry))
    ]
    assert given_away == []


@every_language
def test_tasks_fit_into_docstrings(lang):
    unfit = [
        (key, line)
        for key, entry in docstring_texts(lang).items()
        for line in entry.splitlines()
        if len(line) > DOCSTRING_WIDTH or re.search(r'\\|"""|[{}]', line)
    ]
    assert unfit == []


def without_docstrings(source):
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef) and ast.get_docstring(
            node
        ):
            del node.body[0]
    return ast.unparse(tree)


@every_translation
def test_translated_stubs_differ_from_the_english_only_in_docstrings(lang):
    english, translated = (
        stub_files(course, course.language("en")),
        stub_files(course, course.language(lang)),
    )
    assert list(translated) == list(english) == [f"{file}.py" for file in course.files]
    for name, source in translated.items():
        compile(source, name, "exec")
        assert source != english[name]
        assert without_docstrings(source) == without_docstrings(english[name])


@every_language
def test_a_stub_gives_its_command_on_a_line_of_its_own(lang):
    for name, source in stub_files(course, course.language(lang)).items():
        assert f"    pytest exercises/{name}" in source.splitlines()


@pytest.fixture(scope="module")
def solutions():
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(SOLUTIONS)
        modules = {file: importlib.import_module(file) for file in course.files}
    # Other tests load students' files of the same names.
    for file in course.files:
        del sys.modules[file]
    return modules


@pytest.mark.parametrize("name", EXERCISES)
def test_the_worked_example_passes_on_the_model_answer(name, solutions):
    # Only what a stub defines and imports, so that the example runs in the student's file too.
    names = {"np": np, "pd": pd, name: getattr(solutions[EXERCISES[name].file], name)}
    example = doctest.DocTestParser().get_doctest(
        say(f"example.{name}", "en"), names, name, None, 0
    )
    report = []
    outcome = doctest.DocTestRunner(verbose=False).run(example, out=report.append)
    assert outcome.failed == 0, "".join(report)
    assert any(step.want for step in example.examples)
