"""The current exercise above, the progress and the keys below, all within the terminal."""

import os
import re
import shlex
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from pathlib import Path

from rich.columns import Columns
from rich.console import Console
from rich.live import Live
from rich.text import Text

from featurekit.cli.watching.evidence import evidence_parts
from featurekit.cli.watching.fitting import Part, Rank, fit, rows_of
from featurekit.cli.watching.progress import Progress
from featurekit.engine.results import ExerciseResult
from featurekit.reports.recap import recap_lines
from featurekit.reports.terminal import STATUS_STYLES, wrapped
from featurekit.text import Lang, hint_lines, say
from featurekit.workers.launching import protections_off

_SIGNS = {"passed": "#", "todo": "-"}


def _sign(mark: ExerciseResult | None) -> Text:
    if mark is None:
        return Text("?", "dim")
    return Text(_SIGNS.get(mark.status, "x"), STATUS_STYLES[mark.status])


def _unwrapped(paragraph: str) -> str:
    """A statement is wrapped for a docstring. Its lists and its indented code keep their lines."""
    return re.sub(r"\n(?!- |\d\. | {4}) *", " ", paragraph)


def _quoted(word: object) -> str:
    return f'"{word}"' if os.name == "nt" else shlex.quote(str(word))


class Screen:
    def __init__(
        self, console: Console, path: Path, progress: Progress, options: Mapping[str, object]
    ) -> None:
        """`options` are the command's own, which the commands that it suggests need too."""
        self._console, self._path, self._progress, self._options = console, path, progress, options
        self.redraws = console.is_interactive and console.file.isatty()
        self._live = Live(
            Text(say("watch.starting", self._lang)),
            console=console,
            auto_refresh=False,
            redirect_stdout=False,
            redirect_stderr=False,
        )
        self._has_keys = False
        self._drawn: dict[str, object] = {}

    @property
    def _lang(self) -> Lang:
        return self._progress.task.lang

    @contextmanager
    def shown(self, with_keys: bool) -> Iterator[None]:
        self._has_keys = with_keys
        with self._live if self.redraws else nullcontext():
            yield

    def _text(self, text: str, style: str = "") -> Text:
        return Text(wrapped(text, self._console.width), style)

    def _say(self, key: str, style: str = "", /, **params: object) -> Text:
        return self._text(say(key, self._lang, **params), style)

    def _pointer(self, key: str, command: str, *options: str) -> str:
        given = (f" {x} {_quoted(y)}" for x in options if (y := self._options[x]))
        return say(key, self._lang, command=f"featurekit {command}{''.join(given)}")

    def _whole_at(self, file: str = "") -> str:
        source = self._progress.work.modules.get(file)
        is_apart = source and source.stored.name == f"{file}.py" and Path(source.path).is_file()
        path = source.path if source and is_apart else self._path
        return self._pointer("watch.whole-at", f"check {_quoted(path)}", *self._options)

    def _statement(self) -> list[Part]:
        statement = say(f"exercise.{self._progress.current}.statement", self._lang)
        first, *rest = (self._text(_unwrapped(x)) for x in statement.split("\n\n"))
        parts = [Part(first, Rank.EXPLANATION)]
        if rest:
            shorter = (Text("\n\n").join(rest[:x]) for x in range(len(rest) - 1, 0, -1))
            parts.append(Part(Text("\n\n").join(rest), Rank.STATEMENT, shorter=shorter))
        return [*parts, Part(self._say("watch.whole-task", "dim"), Rank.EXPLANATION)]

    def _findings(self, mark: ExerciseResult) -> Iterator[Part]:
        whole_at = self._whole_at(mark.file)
        if findings := [x for x in mark.findings if x.id != "todo"]:
            yield Part(self._text(findings[0].say(self._lang)), Rank.EXPLANATION, whole_at)
            yield from evidence_parts(findings[0].evidence, self._lang, whole_at)
        if findings[1:]:
            more = self._say("watch.more-findings", "dim", count=len(findings[1:]))
            yield Part(more, Rank.PRINTED, whole_at, ())

    def _hints(self) -> list[Part]:
        name = self._progress.current
        asked = [self._text(x, "cyan") for x in hint_lines(name, self._lang)]
        asked = asked[: self._progress.hints[name]]
        whole_at = self._pointer("watch.hints-at", f"hint {name}", "--course", "--lang")
        older = [Part(x, Rank.OLDER_HINT, whole_at, ()) for x in asked[:-1]]
        return older + [Part(x, Rank.NEWEST_HINT, whole_at) for x in asked[-1:]]

    def _notes(self, files: list[str], whole_at: str) -> list[Part]:
        progress = self._progress
        said = [
            say("summary.note", self._lang, text=x.say(self._lang)) for x in progress.notes(files)
        ]
        if progress.protections is not None and not progress.saves:
            said.insert(0, protections_off(progress.protections, self._lang))
        notes = (self._text(x, "yellow") for x in dict.fromkeys(said) if x)
        return [Part(note, Rank.NOTE, whole_at) for note in notes]

    def _exercise(self) -> Iterator[Part]:
        progress = self._progress
        if names := ", ".join(progress.just_passed):
            yield Part(self._say("watch.just-passed", "bold green", names=names), Rank.ERROR)
        if (mark := progress.marks.get(progress.current)) is None:
            yield Part(self._say("watch.marking"), Rank.HEADING)
        else:
            status = say(f"status.{mark.status}", self._lang)
            style = "bold" if mark.status == "todo" else "bold red"
            heading = Text(f"{mark.name}  {mark.score}/{mark.max_score}  {status}", style)
            yield Part(heading, Rank.HEADING)
            yield from self._findings(mark)
            yield from self._statement() if mark.status == "todo" else []
        yield from self._notes([progress.file], self._whole_at(progress.file))
        yield from self._hints()

    def _ending(self) -> list[Part]:
        if (result := self._progress.result()) is None:
            return [Part(self._say("watch.marking"), Rank.HEADING)]
        recap, whole_at = self._text("\n".join(recap_lines(result, self._lang))), self._whole_at()
        return [
            Part(self._say("summary.all-passed", "bold green"), Rank.HEADING),
            *self._notes(list(self._progress.changed_at), whole_at),
            Part(recap, Rank.STATEMENT, whole_at),
        ]

    def _in_columns(self, entries: list[Text]) -> Text:
        lines = self._console.render_lines(
            Columns(entries, column_first=True, padding=(0, 2)),
            self._console.options.update(height=None),
            pad=False,
        )
        rows = (Text.assemble(*((x.text, x.style or "") for x in line)) for line in lines)
        return Text("\n").join(rows)

    def _list(self) -> list[Part]:
        progress, entries = self._progress, []
        for name in progress.names:
            mark = progress.marks.get(name)
            points = f" {mark.score}/{mark.max_score}" if mark else ""
            is_current = name == progress.current and not progress.has_passed(name)
            entry = Text.assemble(">" if is_current else " ", _sign(mark), f" {name}{points}")
            entries.append(entry)
        at, total = progress.names.index(progress.current), len(entries)
        around_the_current = (
            self._in_columns(entries[max(0, min(at - count // 2, total - count)) :][:count])
            for count in range(total - 1, 0, -1)
        )
        return [
            Part(self._in_columns(entries), Rank.EXPLANATION, self._whole_at(), around_the_current),
            Part(self._say("watch.signs", "dim"), Rank.NOTE),
        ]

    def _body(self, solved: bool) -> list[Part]:
        if obstacle := self._progress.obstacle:
            return [Part(self._text(obstacle, "yellow"), Rank.EXPLANATION)]
        view = self._list if self._progress.listing else self._ending if solved else self._exercise
        return list(view())

    def _keys(self, keys: str) -> Text:
        return Text("  ").join(
            Text.assemble((key, "bold"), ":", say(f"watch.key.{key}", self._lang)) for key in keys
        )

    def _footer(self, solved: bool) -> Text:
        progress = self._progress
        watching = self._say("watch.watching", path=self._path)
        if progress.obstacle:
            return self._keys("q") if self._has_keys else watching
        passed, result = sum(map(progress.has_passed, progress.names)), progress.result()
        bar = Text().join(_sign(progress.marks.get(name)) for name in progress.names)
        state = say("watch.marking", self._lang)
        if result:
            state = say("summary.score", self._lang, score=result.score, max_score=result.max_score)
        lines = [Text.assemble("[", bar, f"] {passed}/{len(progress.names)}   {state}")]
        if not solved:
            mark = progress.marks.get(progress.current)
            place = (mark and mark.place) or f"{progress.file}.py"
            lines.append(self._say("watch.now", "bold", name=progress.current, place=place))
        if self._has_keys:
            hints = len(hint_lines(progress.current, self._lang))
            offered = {
                "h": not solved and progress.hints[progress.current] < hints,
                "n": passed + 1 < len(progress.names),
                "p": passed + 1 < len(progress.names),
            }
            keys = "".join(key for key in "hlnprq" if offered.get(key, True))
            return Text("\n").join([*lines, self._keys(keys)])
        if not solved:
            lines.append(self._say("summary.hint", name=progress.current))
        return Text("\n").join([*lines, watching])

    def _is_new(self, part: str, content: object) -> bool:
        before, self._drawn[part] = self._drawn.get(part), content
        return content != before

    def _print(self, blocks: list[Text]) -> None:
        for block in blocks:
            self._console.print(block + "\n", soft_wrap=True)

    def _clear(self) -> None:
        if self._console.legacy_windows:
            # In a plain cmd window, rich only moves the cursor.
            os.system("cls")
        self._console.clear()

    def draw(self) -> None:
        progress, console = self._progress, self._console
        solved = all(map(progress.has_passed, progress.names))
        if not self.redraws:
            # A log gets each outcome once, when the reports agree with it.
            if progress.saves and not progress.obstacle and self._is_new("save", progress.saves):
                self._print([self._say("watch.marking")])
            if progress.is_reported and self._is_new("outcome", progress.saves):
                self._print([*(x.text for x in self._body(solved)), self._footer(solved)])
            return
        # In the lowest terminal, the heading and the keys are the last to stay.
        footer = rows_of(self._footer(solved), console)[-max(1, console.height // 2) :]
        body = self._body(solved)
        with console:
            if is_new := self._is_new("body", (body, len(footer), console.size)):
                self._clear()
            if self._is_new("footer", footer):
                self._live.update(Text("\n").join(footer), refresh=True)
            if is_new and (rows := fit(body, console, console.height - len(footer))):
                console.print(Text("\n").join(rows), soft_wrap=True)
