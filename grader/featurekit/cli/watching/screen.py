"""The current exercise above; the progress and the keys below, where they cannot scroll away."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

from rich.columns import Columns
from rich.console import Console
from rich.live import Live
from rich.text import Text

from featurekit.cli.watching.progress import Progress
from featurekit.cli.wrapping import fitted
from featurekit.engine.results import ExerciseResult
from featurekit.reports.recap import recap_lines
from featurekit.reports.terminal import STATUS_STYLES, evidence_blocks
from featurekit.text import Lang, hint_lines, say
from featurekit.workers.launching import protections_off

_SIGNS = {"passed": "#", "todo": "-"}
_FOOTER_HEIGHT = 5


def _sign(mark: ExerciseResult | None) -> Text:
    if mark is None:
        return Text("?", "dim")
    return Text(_SIGNS.get(mark.status, "x"), STATUS_STYLES[mark.status])


def _unwrapped(paragraph: str) -> str:
    """A statement is wrapped for a docstring. Its lists and its indented code keep their lines."""
    return re.sub(r"\n(?!- |\d\. | {4}) *", " ", paragraph)


class Screen:
    def __init__(self, console: Console, path: Path, lang: Lang) -> None:
        self._console, self._path, self._lang = console, path, lang
        self.redraws = console.is_interactive and console.file.isatty()
        self._live = Live(
            Text(say("watch.starting", lang)),
            console=console,
            auto_refresh=False,
            redirect_stdout=False,
            redirect_stderr=False,
        )
        self._has_keys = False
        self._drawn: dict[str, object] = {}

    @contextmanager
    def shown(self, with_keys: bool) -> Iterator[None]:
        self._has_keys = with_keys
        with self._live if self.redraws else nullcontext():
            yield

    def _text(self, text: str, style: str = "") -> Text:
        return Text(fitted(text, self._console.width), style)

    def _say(self, key: str, style: str = "", /, **params: object) -> Text:
        return self._text(say(key, self._lang, **params), style)

    def _statement(self, progress: Progress, room: int) -> Iterator[Text]:
        """As much as there is room for, and always the first paragraph."""
        statement = say(f"exercise.{progress.current}.statement", self._lang)
        for number, paragraph in enumerate(statement.split("\n\n")):
            text = self._text(_unwrapped(paragraph))
            room -= len(text.plain.splitlines()) + 1
            if number and room < 0:
                break
            yield text
        yield self._say("watch.whole-task", "dim")

    def _findings(self, mark: ExerciseResult) -> Iterator[Text]:
        if findings := [x for x in mark.findings if x.id != "todo"]:
            yield self._text(findings[0].say(self._lang))
            yield from map(Text, evidence_blocks(findings[0].evidence, self._lang))
        if findings[1:]:
            yield self._say("watch.more-findings", "dim", count=len(findings[1:]))

    def _hints(self, progress: Progress) -> list[Text]:
        asked = hint_lines(progress.current, self._lang)[: progress.hints[progress.current]]
        return [self._text("\n".join(asked), "cyan")] if asked else []

    def _notes(self, progress: Progress, files: list[str]) -> list[Text]:
        said = [
            say("summary.note", self._lang, text=x.say(self._lang)) for x in progress.notes(files)
        ]
        if progress.protections is not None and not progress.saves:
            said.append(protections_off(progress.protections, self._lang))
        return [self._text(x, "yellow") for x in dict.fromkeys(said) if x]

    def _just_passed(self, progress: Progress) -> list[Text]:
        names = ", ".join(progress.just_passed)
        return [self._say("watch.just-passed", "bold green", names=names)] if names else []

    def _exercise(self, progress: Progress) -> list[Text]:
        above = self._just_passed(progress)
        below = [*self._notes(progress, [progress.file]), *self._hints(progress)]
        if (mark := progress.marks.get(progress.current)) is None:
            return [*above, self._say("watch.marking"), *below]
        status = say(f"status.{mark.status}", self._lang)
        style = "bold" if mark.status == "todo" else "bold red"
        above += [Text(f"{mark.name}  {mark.score}/{mark.max_score}  {status}", style)]
        above += self._findings(mark)
        if mark.status == "todo":
            used = sum(len(x.plain.splitlines()) + 1 for x in [*above, *below]) + _FOOTER_HEIGHT
            above += self._statement(progress, self._console.height - used)
        return [*above, *below]

    def _ending(self, progress: Progress) -> list[Text]:
        if (result := progress.result()) is None:
            return [self._say("watch.marking")]
        return [
            self._say("summary.all-passed", "bold green"),
            *self._notes(progress, list(progress.changed_at)),
            self._text("\n".join(recap_lines(result, self._lang))),
        ]

    def _list(self, progress: Progress) -> list[Text]:
        entries = []
        for name in progress.names:
            mark = progress.marks.get(name)
            points = f" {mark.score}/{mark.max_score}" if mark else ""
            is_current = name == progress.current and not progress.has_passed(name)
            entry = Text.assemble(">" if is_current else " ", _sign(mark), f" {name}{points}")
            entries.append(entry)
        return entries

    def _footer(self, progress: Progress, solved: bool) -> Text:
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
            keys = (
                Text.assemble((key, "bold"), ":", say(f"watch.key.{key}", self._lang))
                for key in "hlnprq"
                if offered.get(key, True)
            )
            return Text("\n").join([*lines, Text("  ").join(keys)])
        if not solved:
            lines.append(self._say("summary.hint", name=progress.current))
        return Text("\n").join([*lines, self._say("watch.watching", path=self._path)])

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

    def draw(self, progress: Progress) -> None:
        solved = all(map(progress.has_passed, progress.names))
        view = self._list if progress.listing else self._ending if solved else self._exercise
        if not self.redraws:
            # A log gets each outcome once, when the reports agree with it.
            if progress.saves and self._is_new("save", progress.saves):
                self._print([self._say("watch.marking")])
            if progress.is_reported and self._is_new("outcome", progress.saves):
                self._print([*view(progress), self._footer(progress, solved)])
            return
        body, footer = view(progress), self._footer(progress, solved)
        with self._console:
            if is_new := self._is_new("body", (body, self._console.size)):
                self._clear()
            if self._is_new("footer", footer):
                self._live.update(footer, refresh=True)
            if is_new and progress.listing:
                self._console.print(Columns(body, column_first=True, padding=(0, 2)), "")
                self._print([self._say("watch.signs", "dim")])
            elif is_new:
                self._print(body)
