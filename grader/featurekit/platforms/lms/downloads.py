"""Tell the students in a Moodle or Canvas bulk download by the names of its files."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PurePosixPath

from featurekit.submissions.entries import (
    Entry,
    Item,
    NotAClass,
    Sender,
    class_items,
    entries_by_name,
    layers,
    tidy_name,
)
from featurekit.submissions.files import File, is_clutter
from featurekit.submissions.names import exercise_file_of

MOODLE, CANVAS = "Moodle", "Canvas"

# The default group has no id. The first match wins, so a file's own name cannot change its owner.
_MOODLE_NAME = re.compile(
    r"(?P<name>[^/]*?)(?:_(?P<id>[0-9]+))?_+assignsubmission_(?P<plugin>[a-z0-9]+)(?:_(?P<file>.*))?"
)
# In anonymous grading there is no name, and five letters and digits stand for the id.
_CANVAS_NAME = re.compile(
    r"(?:(?=(?:LATE_)?anon_(?![0-9]+_))|(?P<name>[^\s./]*?)_)(?P<late>LATE_|late_)?"
    r"(?P<id>[1-9][0-9]*|anon_[0-9A-Za-z]{5})_"
    r"(?:(?P<attachment>[1-9][0-9]*)_(?P<file>.+)|(?P<page>text\.html|link\.html))"
)
_RESUBMITTED = re.compile(
    r"(-[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|-[1-9][0-9]*)(?=\.py(\.txt)?$)", re.IGNORECASE
)
_DATE = re.compile(r"20[0-9]{2}((0[1-9]|1[0-2])[0-3][0-9]([0-9]{4}|[0-9]{6})?)?")

Parts = list[tuple[Item, re.Match[str]]]


@dataclass(frozen=True)
class Download:
    entries: list[Entry]
    lms: str | None = None
    senders: dict[str, Sender] = field(default_factory=dict)
    """By `Entry.student`. An entry that the LMS did not name has none."""
    strays: list[str] = field(default_factory=list)


def _matching(pattern: re.Pattern[str], items: Sequence[Item]) -> Parts:
    return [(item, match) for item in items if (match := pattern.fullmatch(item.name))]


def _looks_like_canvas(items: Sequence[Item]) -> bool:
    """`olena_2025_10_hw.zip` fits Canvas's pattern too, so the numbers must behave like ids."""
    parts = _matching(_CANVAS_NAME, items)
    files = [match for item, match in parts if not item.is_folder]
    others = sum(x.may_be_work for x in items) - sum(item.may_be_work for item, _ in parts)
    names = [match["name"] or "" for match in files]
    ids = [match["id"] for match in files]
    attachments = [match["attachment"] for match in files if match["attachment"]]
    dates_or_counters = attachments and (
        max(map(len, attachments)) < 3
        or all(map(_DATE.fullmatch, attachments))
        or all(len(id) > 4 and _DATE.fullmatch(id) for id in ids)
    )
    return (
        len(files) > others
        and all(name == name.lower() for name in names)
        and len(set(zip(ids, names))) == len(set(ids))
        and len(set(attachments)) == len(attachments)
        and not dates_or_counters
    )


def _placed(placements: Sequence[tuple[Item, str]]) -> list[File]:
    """Each item's files as if the item had the name beside it."""
    return [
        file.moved_to(name / file.path if item.is_folder else name)
        for item, name in placements
        if not is_clutter(name)
        for file in item.files()
    ]


def _from_moodle(parts: Parts) -> tuple[Sender, list[tuple[Item, str]]]:
    placements = []
    for item, match in parts:
        folder = "" if match["plugin"] == "file" else f"{match['plugin']}/"
        placements.append((item, folder + (match["file"] or ("" if item.is_folder else item.name))))
    return Sender(parts[0][1]["name"], parts[0][1]["id"] or "", lms=MOODLE), placements


def _as_uploaded(name: str, exercise_files: Collection[str]) -> str:
    """Canvas turns a second `tools.py` into `tools-1.py`, which `import tools` would not find."""
    bare = _RESUBMITTED.sub("", name)
    was, now = (exercise_file_of(PurePosixPath(x), exercise_files) for x in (name, bare))
    return name if was and not now else bare


def _from_canvas(
    parts: Parts, exercise_files: Collection[str]
) -> tuple[Sender, list[tuple[Item, str]]]:
    placements: list[tuple[Item, str]] = []
    doubt = ""
    newest_first = sorted(parts, key=lambda part: -int(part[1]["attachment"] or 0))
    for item, match in newest_first:
        name = _as_uploaded(match["file"] or match["page"], exercise_files)
        if any(name == taken for _, taken in placements):
            # Rival exercise files and notebooks are noticed when they are marked; helpers are not.
            if name.endswith(".py") and not exercise_file_of(PurePosixPath(name), exercise_files):
                doubt = f"{name} was handed in more than once"
            stem, dot, suffixes = name.partition(".")
            name = f"{stem} ({match['attachment']}){dot}{suffixes}"
        placements.append((item, name))
    newest = newest_first[0][1]
    name, attachment = newest["name"] or "", newest["attachment"] or ""
    return Sender(name, newest["id"], bool(newest["late"]), doubt, CANVAS, attachment), placements


def _download(lms: str, items: list[Item], exercise_files: Collection[str]) -> Download:
    parts = _matching(_MOODLE_NAME if lms == MOODLE else _CANVAS_NAME, items)
    by_sender: dict[str, Parts] = defaultdict(list)
    for item, match in parts:
        by_sender[match["id"] or match["name"]].append((item, match))
    senders, folders = {}, []
    for own in by_sender.values():
        sender, placed = _from_moodle(own) if lms == MOODLE else _from_canvas(own, exercise_files)
        senders[sender.label] = sender
        folders.append(Item(sender.label, True, partial(_placed, placed)))
    named = {item.name for item, _ in parts}
    added_by_hand = [item for item in items if item.name not in named]
    return _without_strays(folders + added_by_hand, lms, senders)


def _without_strays(items: list[Item], lms: str | None, senders: dict[str, Sender]) -> Download:
    entries = entries_by_name(x for x in items if not x.is_stray)
    if not entries:
        raise NotAClass(f"there are no submissions, only files such as {tidy_name(items[0].name)}")
    return Download(entries, lms, senders, [tidy_name(x.name) for x in items if x.is_stray])


def _from_drive(items: list[Item], exercise_files: Collection[str]) -> list[Item]:
    """Google Drive has `Name - file.py`, and its forms `file - Name.py`. A folder for each."""

    def readings(item: Item) -> list[tuple[str, str]]:
        path = PurePosixPath(item.name)
        if not item.is_packed or " - " not in path.stem:
            return []
        (name, _, file), (stem, _, last) = item.name.partition(" - "), path.stem.rpartition(" - ")
        return [(name.strip(), file), (last.strip(), stem + path.suffix)]

    names = {
        name
        for item in items
        for name, file in readings(item)
        if exercise_file_of(PurePosixPath(file), exercise_files)
    }
    placed, others = defaultdict(list), []
    for item in items:
        if own := [(name, file) for name, file in readings(item) if name and name in names]:
            placed[own[0][0]].append((item, own[0][1]))
        else:
            others.append(item)
    return [*(Item(name, True, partial(_placed, own)) for name, own in placed.items()), *others]


def read_class(
    path: Path, exercise_files: Collection[str], lms: str = "auto", roster: Path | None = None
) -> Download:
    """`lms` is "auto", "canvas" or "none". A `roster` kept among the work is not a student."""

    def without_roster(items: list[Item]) -> list[Item]:
        same = roster and roster.resolve()
        return [x for x in items if not (x.on_disk and x.on_disk.resolve() == same)]

    for _, items in layers(path) if lms != "none" else ():
        if lms == "auto" and _matching(_MOODLE_NAME, items):
            return _download(MOODLE, without_roster(items), exercise_files)
        if _matching(_CANVAS_NAME, items) if lms == "canvas" else _looks_like_canvas(items):
            return _download(CANVAS, without_roster(items), exercise_files)
    if lms == "canvas":
        raise NotAClass(f"no file in {path} is named as Canvas does: name_123_4567_file.py")
    if not (items := without_roster(class_items(path, exercise_files))):
        raise NotAClass(f"{path} holds no submissions")
    return _without_strays(_from_drive(items, exercise_files), None, {})
