"""All that a lesson is marked on: its exercises, the instructor's private ones, and its written questions."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from coursekit.core.errors import InputError, unknown
from coursekit.core.manifest import MANIFEST, modules_for
from coursekit.grading.bundles import Bundle, bundled, laid_out
from coursekit.grading.cells import Cell
from coursekit.grading.editions import both_editions
from coursekit.grading.exercise import Exercise, load_exercises
from coursekit.grading.isolation import Isolation
from coursekit.grading.judge import PUBLIC_SEED, Mark
from coursekit.grading.mirror import Files
from coursekit.grading.saved import SavedWork
from coursekit.grading.scheme import Scheme
from coursekit.grading.written import Question

HIDDEN = "_hidden"  # ends the name of an exercise's hidden part, in the results
BESIDE_THE_ANSWER = ("driver", "uses", "allowed", "counted")


@dataclass(frozen=True)
class Paper:
    """A student's code can read `file`. Only the judge ever reads `private_file`."""

    file: Path
    private_file: Path | None = None
    scheme: Scheme = field(default_factory=Scheme)
    asked: Sequence[Question] = field(default=(), hash=False)  # including any that are dropped

    @property
    def public(self) -> dict[str, Exercise]:
        return self.scheme.applied({n: e for n, e in load_exercises(self.file).items() if e.criteria})

    @property
    def private(self) -> dict[str, Exercise]:
        """Dropping an exercise drops its hidden part too."""
        kept = self.scheme.applied(self._private())
        return {name: exercise for name, exercise in kept.items() if exercise.name not in self.scheme.drop}

    @property
    def questions(self) -> list[Question]:
        worth = self.scheme.applied({question.name: question.exercise for question in self.asked})
        return [
            replace(question, rubric={line.title: line.points for line in worth[question.name].criteria})
            for question in self.asked
            if question.name in worth
        ]

    @property
    def everything(self) -> dict[str, Exercise]:
        """By their names in the results."""
        return self.public | self.private | {question.name: question.exercise for question in self.questions}

    @property
    def coded(self) -> list[str]:
        """The names of all that code answers, whether or not it is dropped."""
        return [*load_exercises(self.file), *self._private()]

    @property
    def sources(self) -> list[Path]:
        files = [self.file, *filter(None, [self.private_file])]
        return list(dict.fromkeys(source for file in files for source in (file, *modules_for(file))))

    def require_known_names(self, manifest: Path) -> None:
        known = self.coded + [question.name for question in self.asked]
        if clashes := {question.name for question in self.asked}.intersection(self.coded):
            raise InputError(
                f"{self.file}: an exercise and a written question are both called {min(clashes)}."
            )
        for name in (name for name in self.scheme.names if name not in known):
            raise InputError(f"{manifest}: {unknown(f'exercise in {self.file.stem}', name, known)}")

    def runs(self, cells: Sequence[Cell], files: Files, isolation: Isolation, seed: int) -> list[SavedWork]:
        """What is private gets a run of its own, so nothing of it can show in the public feedback."""
        runs = [SavedWork(cells, self.file, files, isolation, seed, self.public)]
        if private := {exercise.name: exercise for exercise in self.private.values()}:
            unseen = [replace(cell, shown=()) for cell in cells]
            runs.append(SavedWork(unseen, self.file, files, isolation, seed, private))
        return runs

    def marks(self, cells: Sequence[Cell], folder: Path, seed: int = PUBLIC_SEED) -> list[Mark]:
        """The code runs unconfined, in a copy of `folder`."""
        runs = self.runs(cells, Files.around(folder, cells), Isolation(), seed)
        return [mark for run in runs for mark in run.marks()]

    def name_of(self, exercise: Exercise) -> str:
        public = load_exercises(self.file).get(exercise.name)
        return exercise.name + HIDDEN * bool(exercise.is_private and public and public.criteria)

    def bundle(self) -> Bundle:
        """For another machine, where `laid_out_from` makes it a paper again."""
        if not self.private_file:
            return bundled(self.file)
        root = self.private_file.parent.parent
        own = (root / MANIFEST, self.private_file, *modules_for(self.private_file))
        *others, last = bundled(self.file)
        return *(dict(others) | {f.relative_to(root).as_posix(): f.read_bytes() for f in own}).items(), last

    def laid_out_from(self, bundle: Bundle) -> "Paper":
        file = laid_out(bundle)
        return replace(
            self, file=file, private_file=self.private_file and file.parents[1] / "private" / file.name
        )

    def _private(self) -> dict[str, Exercise]:
        secret = load_exercises(self.private_file) if self.private_file else {}
        return {self.name_of(exercise): exercise for exercise in map(self._joined, secret.values())}

    def _joined(self, secret: Exercise) -> Exercise:
        """Its judges, with all that runs beside the answer taken from the public file."""
        public = both_editions(load_exercises(self.file))
        home = next((exercise.home for exercise in public.values()), {})
        known, plain = public.get(secret.name), Exercise(secret.name, secret.title, [])
        for option in (o for o in BESIDE_THE_ANSWER if not known and getattr(secret, o) != getattr(plain, o)):
            raise InputError(
                f"{self.private_file}: `{option}` runs beside the student's code, which may not read "
                f"this file. Give it to an exercise {secret.name!r} in {self.file.name}, with an empty list "
                "of criteria."
            )
        beside = {option: getattr(known or plain, option) for option in BESIDE_THE_ANSWER}
        return replace(secret, **beside, home=home, is_private=True, hints=(), replaces=None, is_added=False)
