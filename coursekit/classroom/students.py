"""Whose files are whose, in a download from Canvas, Moodle or a shared drive."""

import contextlib
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from coursekit.classroom.uploads import Upload, list_uploads
from coursekit.core.errors import InputError
from coursekit.grading.feedback import printable

MOODLE = re.compile(r"(?P<name>.*?)(?:_(?P<id>\d+))?_assignsubmission_[a-z0-9]+_?(?P<file>.*)")
CANVAS_ANONYMOUS = re.compile(
    r"(?P<late>LATE_)?(?P<name>anon_(?P<id>[^_]+))_(?:(?P<upload>\d+)_)?(?P<file>.+)"
)
CANVAS_QUIZ = re.compile(
    r"(?!.*_\d+_\d+(?:_.*)?_question_\d+_\d+_)"  # which would be an assignment's file with such a name
    r"(?P<name>[-\w]*?)(?P<id>\d+)_question_(?P<question>\d+)_(?P<upload>\d+)_(?P<file>.+)"
)
CANVAS = re.compile(
    r"(?P<name>.+?)(?P<late>_(?:LATE|late))?_(?P<id>\d+)_(?P<upload>\d+|text|link)(?:_|(?=\.))(?P<file>.+)"
)
CODE = re.compile(r"\.(ipynb(\.txt|\.json)?|py|zip)$", re.IGNORECASE)
# A loose file of these kinds is somebody's attempt to submit, though it cannot be marked.
OTHER_WORK = re.compile(r"\.(pdf|docx?|html?|rar|7z|tar|tar\.gz|tgz)$", re.IGNORECASE)
COPY_MARK = re.compile(r"^Copy of | ?\((\d+)\)$|[ _-]v(\d+)$|(?: - | |-)copy ?(\d*)$", re.IGNORECASE)
VERSION_WORD = r"final|draft|latest|fixed|revised|updated|corrected|resubmission|resubmit|redo|v(?=\d)"
VERSION_WORDS = re.compile(rf"(?:[ _-]+\(?(?:{VERSION_WORD})\d*\)?)+$", re.IGNORECASE)


@dataclass
class Submission:
    student: str
    id: str = ""  # in the learning platform
    late: bool = False
    uploads: list[Upload] = field(default_factory=list)
    system: str = ""  # "canvas", "quiz" (Canvas's) or "moodle", if one of them named the files
    name: str = ""  # as that system wrote it
    aliases: set[str] = field(default_factory=set)  # other names by which overrides.csv may know it
    loose: bool = False  # from a shared drive, and in no folder of its own
    borrowed: list[str] = field(default_factory=list)  # loose files that it uses, and that may be anyone's
    digest: str = ""  # of the content of its files
    saved: str = ""  # when, in ISO 8601, if the times of its files can be believed

    @property
    def key(self) -> str:
        """What stays the same if a student changes their name."""
        return f"{self.system} {self.id}" if self.id and self.system != "quiz" else self.student

    @property
    def readings(self) -> list[tuple[str, str]]:
        """Its name and id. A quiz joins the two, so "student111" may be student1 with the id 11."""
        cuts = range(len(self.id)) if self.system == "quiz" else [0]
        return [(self.name + self.id[:cut], self.id[cut:]) for cut in cuts]


def gather(source: Path, out: Path, lesson_name: str) -> tuple[list[Submission], list[Upload]]:
    if source == out:
        raise InputError(f"{out}: the results need a folder of their own.")
    handed_in, strays = by_student(list_uploads(source, leave_out=out), lesson_name)
    match handed_in:
        case [Submission(id="", uploads=[Upload(member=None, source=only)])] if only.suffix.lower() == ".zip":
            with contextlib.suppress(InputError):  # the folder may just hold the platform's download
                inside, others = by_student(list_uploads(only), lesson_name)
                if sum(bool(submission.id) for submission in inside) > 1:
                    return inside, strays + others
    if not any(submission.uploads for submission in handed_in):
        raise InputError(f"{source}: there are no submissions here.")
    return handed_in, strays


def by_student(uploads: Sequence[Upload], lesson_name: str) -> tuple[list[Submission], list[Upload]]:
    """The submissions, each with a name of its own, and the files that belong to nobody."""
    found: dict[tuple[str, str], Submission] = {}
    strays = []
    from_platform = any(_platform_name(upload, lesson_name) for upload in uploads)
    wrappers = _wrappers([upload.parts for upload in uploads if CODE.search(upload.name)], lesson_name)
    for upload in uploads:
        owner = _platform_name(upload, lesson_name)
        if owner is None and not (from_platform and upload.is_folder):
            owner = _drive_name(upload, wrappers, lesson_name)
        if owner:
            submission = found.setdefault((owner.student, owner.id), replace(owner, uploads=[]))
            submission.uploads += [upload for upload in owner.uploads if upload.flaw or not upload.is_folder]
            submission.late |= owner.late
            submission.aliases |= owner.aliases
        elif not upload.is_folder:
            strays.append(upload)
    uses = Counter(student for student, _ in found)
    for (student, number), submission in found.items():
        submission.student = f"{student} ({number})" if uses[student] > 1 and number else student
        submission.uploads.sort(key=lambda upload: (upload.sequence, upload.parts))
    return sorted(found.values(), key=lambda submission: submission.student.casefold()), strays


def without_copy_mark(stem: str) -> tuple[str, int]:
    """A name without its " (2)" or "_v3", and that number. The original is copy 0."""
    mark = COPY_MARK.search(stem)
    if not mark:
        return stem, 0
    return COPY_MARK.sub("", stem), int(next(filter(None, mark.groups()), "1")[:9])


def _platform_name(upload: Upload, lesson_name: str) -> Submission | None:
    for i, part in enumerate(upload.parts):
        is_file = i == len(upload.parts) - 1 and not upload.is_folder
        patterns = (MOODLE, CANVAS_ANONYMOUS, CANVAS_QUIZ, CANVAS) if is_file else (MOODLE,)
        match = next(filter(None, (pattern.fullmatch(part) for pattern in patterns)), None)
        if match and not (match.re is CANVAS and _only_looks_like_canvas(match, lesson_name)):
            parts = tuple(filter(None, (match["file"], *upload.parts[i + 1 :])))
            return _named_by(match, replace(upload, parts=parts))
    return None


def _named_by(match: re.Match[str], upload: Upload) -> Submission:
    fields = match.groupdict("")
    name, id_, number = fields["name"], fields["id"], fields.get("upload", "")
    system = {MOODLE: "moodle", CANVAS_QUIZ: "quiz"}.get(match.re, "canvas")
    upload = replace(upload, sequence=int(number) if number.isdigit() else 0)
    return Submission(_tidy(name), id_, bool(fields.get("late")), [upload], system, name, _former(match))


def _former(match: re.Match[str]) -> set[str]:
    """What results from the first release call this student, where that was different."""
    if match.re is CANVAS_QUIZ:
        stem = f"{match['name']}{match['id']}_question"
        return {stem, f"{stem} ({match['question']})"}
    return set() if match["id"] else {_tidy(match.string)}


def _only_looks_like_canvas(match: re.Match[str], lesson_name: str) -> bool:
    """As do hw_2026_10_01.py, hw_10_01_2026.py and lee_4417_01_romania.ipynb."""
    numbers = match.string[match.start("id") :]
    dated = re.match(r"(19|20)\d\d_\d\d?_\d\d?\D|\d\d?_\d\d?_(19|20)\d\d\D", numbers)
    return bool(dated or re.match(rf"\d+_(0\d_|{re.escape(lesson_name)})", numbers))


def _drive_name(upload: Upload, wrappers: tuple[str, ...], lesson_name: str) -> Submission | None:
    """A student is a folder at the top, or the name of a loose file."""
    parts = upload.parts[len(wrappers) :] if upload.parts[: len(wrappers)] == wrappers else upload.parts
    if not parts or (upload.is_folder and upload.parts == wrappers[: len(upload.parts)]):
        return None
    if len(parts) > 1 or upload.is_folder:
        return Submission(_tidy(parts[0]), uploads=[replace(upload, parts=parts[1:] or parts)])
    if not (suffix := CODE.search(parts[0]) or OTHER_WORK.search(parts[0])) and not upload.flaw:
        return None
    stem = parts[0][: suffix.start()] if suffix else parts[0]
    student = without_copy_mark(stem)[0]
    # Copies of the lesson's own file name come from different people who did not rename it.
    student = student.replace(lesson_name, "").strip(" _-") if lesson_name in student else student
    student = _tidy(student or stem)
    person = VERSION_WORDS.sub("", student) or student
    return Submission(
        person, uploads=[replace(upload, parts=parts)], aliases={student} - {person}, loose=True
    )


def _wrappers(paths: Sequence[tuple[str, ...]], lesson_name: str) -> tuple[str, ...]:
    """The folders around the whole class, such as a zip's top folder. A lone student's is not one."""
    depth = 0
    while paths and all(len(path) > depth + 1 and path[depth] == paths[0][depth] for path in paths):
        depth += 1
    names = {without_copy_mark(CODE.sub("", path[depth]))[0] for path in paths}
    return paths[0][:depth] if len(names) > 1 and lesson_name not in names else ()


def _tidy(name: str) -> str:
    return " ".join(printable(unicodedata.normalize("NFC", name)).split()) or "unnamed"
