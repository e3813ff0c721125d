"""What the last run of `grade` took in. With it, the results can be made again without the submissions."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from coursekit.classroom.deadlines import Deadline
from coursekit.classroom.similar import Pair
from coursekit.classroom.students import Submission
from coursekit.classroom.uploads import Upload
from coursekit.core.errors import InputError
from coursekit.core.files import load_versioned, save_versioned
from coursekit.grading.written import Question

VERSION, FILE = 1, Path("private", "intake.json")
EXPORT = Path("private", "export.csv")  # a copy of the instructor's gradebook


@dataclass(frozen=True)
class Item:
    """An exercise, as far as the results need to know it."""

    title: str
    points: float
    is_private: bool = False
    question: Question | None = None
    counterpart: str = ""  # its name in the lesson's other edition


Items = Mapping[str, Item]


@dataclass
class Intake:
    titles: list[str]  # the lesson's, and others that a gradebook's column may have
    items: dict[str, Item]
    submissions: list[Submission]
    deadline: Deadline = field(default_factory=Deadline)
    is_released: bool = False
    has_export: bool = False
    column: str | None = None
    strays: list[str] = field(default_factory=list)
    other_names: list[str] = field(default_factory=list)  # that overrides.csv may still use
    copies: dict[str, dict[str, str]] = field(default_factory=dict)  # by student and exercise: from where
    pairs: list[Pair] = field(default_factory=list)

    @property
    def points(self) -> dict[str, float]:
        return {name: item.points for name, item in self.items.items()}

    @property
    def held(self) -> set[str]:
        """The exercises of which students are told nothing yet."""
        return {name for name, item in self.items.items() if item.is_private and not self.is_released}

    @property
    def max_score(self) -> float:
        return round(sum(self.points.values()), 6)

    def save(self, out: Path) -> None:
        fields = asdict(replace(self, submissions=[]))
        fields["submissions"] = list(map(_as_plain, self.submissions))
        save_versioned(out / FILE, "intake", VERSION, fields)

    @classmethod
    def load(cls, out: Path) -> "Intake":
        if not (out / FILE).exists():
            has_run = (out / "grades.csv").exists()
            raise InputError(
                f"{out}: run `coursekit grade` {'on it once more' if has_run else 'with this as --out'} "
                "first."
            )
        stored = load_versioned(
            out / FILE, "intake", VERSION, **dict.fromkeys(cls.__dataclass_fields__, object)
        )
        try:
            stored["items"] = {name: _item(**item) for name, item in stored["items"].items()}
            stored["submissions"] = [_submission(**fields) for fields in stored["submissions"]]
            stored["pairs"] = [Pair(**pair) for pair in stored["pairs"]]
            stored["deadline"] = Deadline(**stored["deadline"])
            return cls(**stored)
        except (TypeError, AttributeError, ValueError) as error:
            raise InputError(f"{out / FILE}: this file is damaged. Delete it, and grade again.") from error


def _as_plain(submission: Submission) -> dict[str, Any]:
    uploads = [(upload.parts, upload.sequence) for upload in submission.uploads]
    return vars(submission) | {"uploads": uploads, "aliases": sorted(submission.aliases)}


def _submission(uploads: list[Any], aliases: list[str], **fields: Any) -> Submission:
    files = [Upload(tuple(parts), Path(), sequence=sequence) for parts, sequence in uploads]
    return Submission(uploads=files, aliases=set(aliases), **fields)


def _item(question: dict[str, Any] | None, **fields: Any) -> Item:
    return Item(question=Question(**question) if question else None, **fields)
