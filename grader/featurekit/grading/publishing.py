"""Write a marks folder's tables and pages, without losing what was typed into one."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from featurekit.courses import Course
from featurekit.grading.marks_folder import FEEDBACK, GRADES, OVERRIDES, history_of
from featurekit.grading.overrides import BLANK
from featurekit.grading.record import RESULT, Handin, Record, digest_of, result_document
from featurekit.grading.standing import result_in
from featurekit.reports.gradebook import Row, grades_csv
from featurekit.reports.pages import feedback_page
from featurekit.reports.result_json import to_json
from featurekit.reports.saving import save, save_if_changed
from featurekit.text import Lang


@dataclass
class Publisher:
    out: Path
    course: Course
    lang: Lang
    locked: list[Path] = field(default_factory=list)

    def write(self, name: str, content: str | bytes | None) -> bool:
        """None removes a file that an earlier run wrote."""
        try:
            if content is None:
                (self.out / name).unlink(missing_ok=True)
            else:
                save_if_changed(self.out / name, content)
        except PermissionError:
            # On Windows, a file that is open in Excel cannot be replaced.
            self.locked.append(self.out / name)
        return self.out / name not in self.locked

    def _copy_of_edits(self, record: Record, fresh: str) -> Path | None:
        path = self.out / GRADES
        present = path.read_bytes() if path.is_file() else b""
        if not present or digest_of(present) in (record.grades, digest_of(fresh)):
            return None
        copies = (self.out / f"grades-edited-{number}.csv" for number in count(1))
        copy = next(x for x in copies if not x.exists() or x.read_bytes() == present)
        save(copy, present)
        return copy

    def tables(self, rows: Sequence[Row], record: Record) -> Path | None:
        """Returns where the earlier `grades.csv` went, if it was not as the kit left it."""
        fresh = grades_csv(rows, list(self.course.exercises), self.course.points, self.lang)
        copy = self._copy_of_edits(record, fresh)
        if self.write(GRADES, fresh):
            record.grades = digest_of(fresh)
        if not (self.out / OVERRIDES).exists():
            save(self.out / OVERRIDES, BLANK)
        return copy

    def feedback(self, rows: Sequence[Row], handins: Mapping[str, Handin]) -> None:
        for row in rows:
            folder = self.out / row.folder
            if not (result := result_in(folder, self.course)):
                continue
            if (document := result_document(folder))["lang"] != str(self.lang):
                save(
                    folder / RESULT, to_json(result, self.lang, fingerprint=document["fingerprint"])
                )
            earlier = [json.loads(path.read_bytes()) for path in history_of(folder)]
            page = feedback_page(
                result,
                self.lang,
                row=row,
                code={name: x.code for name, x in handins[row.folder].answers.items()},
                earlier=[f"{x['score']}/{x['max_score']}" for x in earlier],
            )
            self.write(f"{row.folder}/{FEEDBACK}", page)
