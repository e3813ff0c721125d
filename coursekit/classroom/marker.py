"""Marking one student's submission, and keeping the result so that a rerun can skip it."""

import contextlib
import hashlib
import tempfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cache, partial
from pathlib import Path

from coursekit.classroom.copies import fingerprints
from coursekit.classroom.similar import grams_of
from coursekit.classroom.uploads import Unpacker, Upload, carried, restore_names
from coursekit.classroom.versions import Version, choose
from coursekit.core.errors import InputError
from coursekit.core.files import load_versioned, save_versioned
from coursekit.core.output import shortened
from coursekit.core.parallel import Task, library_digest, on_a_cluster
from coursekit.grading import feedback
from coursekit.grading.bundles import Bundle
from coursekit.grading.editions import both_editions
from coursekit.grading.exercise import Exercise, load_exercises
from coursekit.grading.isolation import Isolation
from coursekit.grading.judge import Mark
from coursekit.grading.mirror import Files
from coursekit.grading.paper import Paper
from coursekit.grading.saved import SavedWork, require_working
from coursekit.grading.written import Reply, replies_in

VERSION = 1
MAX_CODE = 30_000  # characters of one answer that are kept, to be read and compared
BY_HAND = "It is for a person to mark."
NOT_ASKED = "The question is not in this file, so no answer to it was found."
NOT_IN_IT = "This notebook is an earlier edition of the lesson, which did not have this exercise."


@dataclass(frozen=True)
class Assignment:
    lesson: str  # its number
    paper: Paper
    seed: int
    isolation: Isolation
    as_html: bool = True  # or else feedback is text


@dataclass
class Graded:
    """One exercise. A score of None needs review."""

    score: float | None
    feedback: str = ""
    doubt: str = ""
    mistakes: list[str] = field(default_factory=list)
    functions: list[str] = field(default_factory=list)  # fingerprints, for spotting copies
    provisional: float = 0  # what it has earned for sure, even if it needs review
    text: str = ""  # the student's code for it, or their written answer
    grams: list[int] = field(default_factory=list)  # of that text: see similar.py
    pictures: list[str] = field(default_factory=list)  # in a written answer


@dataclass
class Outcome:
    exercises: dict[str, Graded] = field(default_factory=dict)
    file: str = ""
    refusal: str = ""  # why nothing was marked
    notes: list[str] = field(default_factory=list)
    fingerprint: str = ""  # of all that the marks depend on; empty if they should be worked out again

    def in_edition(self, counterparts: Mapping[str, str]) -> "Outcome":
        """Under the names of the edition that its class was given. Each comes with its other name, if any."""
        if not self.exercises:
            return self
        lacking = Graded(None, doubt=NOT_IN_IT)
        found = {
            name: self.exercises.get(name) or self.exercises.get(other)
            for name, other in counterparts.items()
        }
        return replace(self, exercises={name: graded or lacking for name, graded in found.items()})

    def save(self, path: Path) -> None:
        save_versioned(path, "result", VERSION, asdict(self))

    @classmethod
    def load(cls, path: Path) -> "Outcome":
        stored = load_versioned(
            path, "result", VERSION, exercises=dict, file=str, refusal=str, notes=list, fingerprint=str
        )
        stored["exercises"] = {name: Graded(**fields) for name, fields in stored["exercises"].items()}
        return cls(**stored)


def prepare(paper: Paper, isolation: Isolation) -> None:
    """Compile here, because a sandbox cannot add to the cache, and see that a sandbox starts."""
    for exercise in (*both_editions(load_exercises(paper.file)).values(), *paper.private.values()):
        exercise.warm_up()
        feedback.as_html(Mark(exercise))  # workers that are forked from here then share the templates
    library_digest()
    require_working(isolation, paper.file)


def marking(assignment: Assignment, uploads: Sequence[Upload], result: Path) -> Task[Outcome | None]:
    """A task that gives the student's outcome, or None if the one stored at `result` still holds."""
    earlier = None
    with contextlib.suppress(InputError, TypeError):
        earlier = Outcome.load(result)
    if on_a_cluster():  # its workers cannot read our files
        return partial(_afar, assignment, assignment.paper.bundle(), carried(uploads), earlier)
    return partial(_if_changed, assignment, uploads, earlier)


def _if_changed(assignment: Assignment, uploads: Sequence[Upload], earlier: Outcome | None) -> Outcome | None:
    outcome = mark_uploads(assignment, uploads, earlier)
    return None if outcome == earlier else outcome


def _afar(
    assignment: Assignment, exercises: Bundle, uploads: Sequence[Upload], earlier: Outcome | None
) -> Outcome | None:
    assignment = replace(assignment, paper=assignment.paper.laid_out_from(exercises))
    _prepare_once(assignment.paper, assignment.isolation)
    return _if_changed(assignment, uploads, earlier)


_prepare_once = cache(prepare)


def mark_uploads(
    assignment: Assignment, uploads: Sequence[Upload], earlier: Outcome | None = None
) -> Outcome:
    try:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            unpacker = Unpacker(Path(folder))
            unpacker.unpack(uploads)
            exercises = both_editions(assignment.paper.everything)
            names = {
                *both_editions(load_exercises(assignment.paper.file)),
                *(e.name for e in exercises.values()),
            }
            versions, ignored = choose(unpacker.files, assignment.lesson, names)
            restore_names(unpacker)
            fingerprint = _fingerprint(assignment, unpacker, versions)
            if earlier and earlier.fingerprint == fingerprint:
                return earlier
            outcomes = [_mark_version(assignment, version, Path(folder), fingerprint) for version in versions]
            outcome = max(outcomes, key=_most_possible(exercises))
    except InputError as error:
        return Outcome(refusal=feedback.printable(str(error)))
    except Exception as error:
        return Outcome(refusal=_our_fault(error))
    if len(versions) > 1:
        outcome.notes.append(
            f"Nothing says which of {len(versions)} versions is the latest, so the best counts."
        )
    if ignored:
        outcome.notes.append(feedback.printable(f"Not marked: {', '.join(ignored[:5])}."))
    return outcome


def _most_possible(exercises: Mapping[str, Exercise]) -> Callable[[Outcome], tuple[float, bool]]:
    """A version in doubt comes first if it might turn out to be the best."""

    def rank(outcome: Outcome) -> tuple[float, bool]:
        scores = (exercises[n].points if g.score is None else g.score for n, g in outcome.exercises.items())
        return sum(scores), bool(outcome.fingerprint)

    return rank


def _our_fault(error: Exception) -> str:
    return feedback.printable(f"The grader failed here, which is not the student's fault: {error!r:.300}")


def _mark_version(assignment: Assignment, version: Version, root: Path, fingerprint: str) -> Outcome:
    paper, graded = assignment.paper, dict[str, Graded]()
    files = Files(root, version.path.parent.relative_to(root))
    for work in paper.runs(version.cells, files, assignment.isolation, assignment.seed):
        graded |= {paper.name_of(mark.exercise): _graded(assignment, work, mark) for mark in _marks(work)}
    is_settled = all(each.score is not None for each in graded.values())
    replies = replies_in(version.path, paper.asked)
    graded |= {question.name: _written(replies.get(question.name)) for question in paper.questions}
    return Outcome(graded, feedback.printable(version.upload.name), fingerprint=fingerprint * is_settled)


def _marks(work: SavedWork) -> list[Mark]:
    try:
        return work.marks()
    except Exception as error:  # what has been earned so far still stands
        return [mark.doubted(_our_fault(error)) for mark in work.of_its_edition(work.best)]


def _graded(assignment: Assignment, work: SavedWork, mark: Mark) -> Graded:
    score, doubt = None if mark.doubt else mark.score, feedback.printable(mark.doubt)
    graded = Graded(score, _words(assignment, mark), doubt, mark.mistakes, provisional=mark.score)
    code = work.notebook.code_of(mark.exercise.name)
    graded.text = feedback.printable(shortened("\n\n".join(statement.source for statement in code), MAX_CODE))
    if assignment.paper.name_of(mark.exercise) == mark.exercise.name:  # a hidden part has the same code
        graded.functions = list(fingerprints(statement.node for statement in code))
        graded.grams = sorted(grams_of(graded.text))
    return graded


def _written(reply: Reply | None) -> Graded:
    """Until it is marked, its feedback is what the student's cells printed."""
    if reply is None:
        return Graded(None, doubt=NOT_ASKED)
    if not reply.text:
        return Graded(0)
    text, grams = feedback.printable(reply.text), sorted(grams_of(reply.text, is_code=False))
    results = feedback.printable(reply.results)
    return Graded(None, results, BY_HAND, text=text, grams=grams, pictures=reply.pictures)


def _words(assignment: Assignment, mark: Mark) -> str:
    return feedback.as_html(mark, in_notebook=False) if assignment.as_html else feedback.as_text(mark)


def _fingerprint(assignment: Assignment, unpacker: Unpacker, versions: Sequence[Version]) -> str:
    chosen = [version.upload.name for version in versions]
    paper = assignment.paper
    terms = assignment.seed, assignment.isolation.kind, paper.scheme, paper.asked
    digest = hashlib.sha256(ascii((library_digest(), terms, chosen)).encode())
    for path, upload in [*dict.fromkeys(paper.sources).items(), *sorted(unpacker.files.items())]:
        with path.open("rb") as file:
            digest.update(
                ascii(upload and upload.name).encode() + hashlib.file_digest(file, "sha256").digest()
            )
    return digest.hexdigest()
