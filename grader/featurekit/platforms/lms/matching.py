"""Pair a class's entries with the rows of a roster. A doubtful pair is no pair."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from featurekit.platforms.lms.downloads import CANVAS, Download
from featurekit.platforms.lms.roster import PARTICIPANT, PLAIN, Person, Roster
from featurekit.sheets import BadSheet, folded
from featurekit.submissions.entries import Sender, tidy_name

_DROPPED_FROM_FILE_NAMES = re.compile(r"""[&<>"|':\\/*?]""")


@dataclass
class Matching:
    students: dict[Person, str] = field(default_factory=dict)
    """Whose mark each row gets, by `Entry.student`."""
    no_row: list[str] = field(default_factory=list)
    unclear: dict[Person, str] = field(default_factory=dict)
    """Rows that may have a submission, and why none is taken for theirs."""


def _key(name: str) -> str:
    return tidy_name(folded(name))


def _file_key(name: str) -> str:
    return _key(_DROPPED_FROM_FILE_NAMES.sub("", folded(name)).replace("_", " "))


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", _key(name))


class _Index:
    def __init__(self, roster: Roster) -> None:
        self.is_plain = roster.lms == PLAIN
        self.by_id = {person.id: person for person in roster.people}
        self.by_name: dict[str, list[Person]] = defaultdict(list)
        self.by_letters: dict[str, list[Person]] = defaultdict(list)
        self.by_group: dict[str, list[Person]] = defaultdict(list)
        for person in roster.people:
            names = [person.name, *person.known_as]
            for key in set(map(_key, [person.id, person.label, *names])) - {""}:
                self.by_name[key].append(person)
            for key in set(map(_letters, names)) - {""}:
                self.by_letters[key].append(person)
            if person.group:
                self.by_group[_file_key(person.group)].append(person)

    def rows_of(self, student: str, sender: Sender | None) -> tuple[list[Person], bool]:
        """The rows that an entry fits, and whether it surely belongs to them all."""
        if not sender:
            # Google Drive joins a student's name and a file's with " - ".
            sides = (self.by_name.get(_key(x), []) for x in student.split(" - "))
            people = self.by_name.get(_key(student)) or [x for side in sides for x in side]
            return people, len(people) == 1
        if self.is_plain:
            # The LMS's ids mean nothing here, and Canvas runs a name's words together.
            people = self.by_letters.get(_letters(sender.name), [])
            return people, len(people) == 1
        # Newer Moodle names a group's work by the group's id, which may equal a stranger's.
        name = _file_key(sender.name)
        if members := self.by_group.get(name):
            return members, len({member.group for member in members}) == 1
        person = self.by_id.get(sender.id)
        if person and person.group and name != _file_key(person.name):
            # Older Moodle gives each member a copy, named "Group-Full Name".
            copies = (_file_key(f"{person.group}-{x}") for x in (person.name, *PARTICIPANT))
            return [person] if name in copies else [], True
        return [person] if person else [], True


def _why_none_matches(download: Download, roster: Roster) -> str:
    cause = f"no row belongs to any submission, such as {download.entries[0].student!r}."
    if any(sender.id.startswith("anon_") for sender in download.senders.values()):
        return f"{cause} Canvas hides ids in anonymous grading: turn it off and download again."
    if download.lms and roster.lms != PLAIN:
        return f"{cause} Download both from the same assignment."
    hint = " If this is a Canvas download, add --lms canvas." if roster.lms == CANVAS else ""
    return f"{cause} Name each one by its student's id, login, email or full name.{hint}"


def match_rows(download: Download, roster: Roster) -> Matching:
    if roster.lms != PLAIN and download.lms not in (None, roster.lms):
        raise BadSheet(
            f"it is from {roster.lms}, and the submissions are named as {download.lms} does. "
            "Download both from the same assignment, or add --lms none to match by name."
        )
    index, matching = _Index(roster), Matching()
    claims: dict[Person, list[str]] = defaultdict(list)
    for student in (entry.student for entry in download.entries):
        people, sure = index.rows_of(student, download.senders.get(student))
        if not people:
            matching.no_row.append(student)
        for person in people:
            if sure:
                claims[person].append(student)
            else:
                matching.unclear[person] = f"{student!r} fits {len(people)} rows"
    if not claims and not matching.unclear:
        raise BadSheet(_why_none_matches(download, roster))
    for person, students in claims.items():
        if len(students) > 1:
            matching.unclear[person] = f"several submissions fit: {', '.join(students)}"
        else:
            matching.students[person] = students[0]
    placed = {*matching.students.values(), *matching.no_row}
    matching.no_row += [x.student for x in download.entries if x.student not in placed]
    for person in matching.students:
        matching.unclear.pop(person, None)
    return matching
