"""Commands for instructors."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from coursekit.cli.options import CourseFolder, Jobs, Json, Scheduler, print_json
from coursekit.core.errors import InputError
from coursekit.core.parallel import cluster
from coursekit.games import GAMES

if TYPE_CHECKING:
    from coursekit.classroom.grade import Report

MAX_LISTED = 30
Submissions = Annotated[
    Path, Argument(help="A folder or a zip, as Canvas, Moodle or a shared drive gives it.")
]
PrivateSeed = Annotated[int | None, Option(help="Use this seed, rather than a new private one.")]
Trust = Annotated[bool, Option("--trust", help="Run students' code with no sandbox.")]
LessonNumber = Annotated[str, Option("--lesson", metavar="NN", help="The lesson's number.")]


def grade(
    submissions: Submissions,
    lesson: LessonNumber,
    out: Annotated[Path, Option(metavar="DIR", help="Where the results go. Use the same folder to regrade.")],
    gradebook: Annotated[
        Path | None, Option(metavar="F.csv", help="Your Canvas or Moodle export, to fill in.")
    ] = None,
    column: Annotated[str | None, Option(help="The title of the gradebook's column for this lesson.")] = None,
    due: Annotated[
        str | None, Option(metavar="WHEN", help="The deadline, such as '2027-02-01 17:00'.")
    ] = None,
    late_penalty: Annotated[
        float | None, Option(metavar="P", help="Per cent of the lesson, for each day late.")
    ] = None,
    max_penalty: Annotated[
        float | None, Option(metavar="P", help="The most per cent that lateness costs.")
    ] = None,
    release: Annotated[
        bool | None,
        Option("--release/--hold", help="Give students the feedback on what is private, or not yet."),
    ] = None,
    course: CourseFolder = None,
    seed: PrivateSeed = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    trust: Trust = False,
    json: Json = False,
) -> None:
    """Mark a class, and write a gradebook, a feedback page per student and a class page."""
    from coursekit.classroom.grade import grade_class
    from coursekit.course.folder import Course

    chosen = Course(course) if course else None
    with cluster(scheduler):
        report = grade_class(
            submissions,
            lesson,
            out,
            course=chosen,
            gradebook=gradebook,
            column=column,
            due=due,
            late_penalty=late_penalty,
            max_penalty=max_penalty,
            release=release,
            seed=seed,
            trust=trust,
            jobs=jobs or -1,
        )
    if json:
        students = [
            {"student": g.student, "score": g.score, "status": g.status, "late": g.late}
            for g in report.grades
        ]
        print_json(students=students, max_score=report.max_score, marked=report.marked)
        return
    _print_report(report, out)


def _print_report(report: "Report", out: Path) -> None:
    from coursekit.classroom.grades import UNLISTED

    counts = Counter(grade.status.replace("_", " ") for grade in report.grades)
    print(
        ", ".join(f"{status}: {count}" for status, count in counts.items())
        + f" ({report.marked} marked in this run)."
    )
    waiting = [grade for grade in report.grades if grade.status == "needs_review"]
    for grade in waiting[:MAX_LISTED]:
        print(f"  {grade.student}: {' '.join(grade.doubts)}")
    if waiting:
        print(f"Settle {'all ' * (len(waiting) > MAX_LISTED)}these with `coursekit review {out}`.")
    if unlisted := [grade.student for grade in report.grades if UNLISTED in grade.notes]:
        print(f"Only overrides.csv has these names, so check their spelling: {', '.join(unlisted)}.")
    if report.similar:
        print(f"Pairs whose work is alike: {len(report.similar)}. No mark is changed.")
    if report.is_held_back:
        print("Feedback on what is private is held back. To give it, run this again with --release.")
    if report.has_zip:
        print(f"To return the feedback, upload {out / 'feedback.zip'}.")
    if report.column:
        units = f"as points out of {report.max_score:g}"
        if report.out_of is None:
            units += ". The export gives no maximum for that column, so see that it is the same"
        elif report.out_of != report.max_score:
            units = f"scaled from {report.max_score:g} to {report.out_of:g}"
        print(f"Upload {out / 'gradebook.csv'}. Marks go in its column {report.column!r}, {units}.")
    print(f"See {out / 'class.html'} and {out / 'grades.csv'}.")


def tournament(
    submissions: Submissions,
    game: Annotated[str, Option(help=f"One of {', '.join(GAMES)}, a game of the course, or a Python file.")],
    out: Annotated[Path, Option(metavar="DIR", help="Where the results go. Use the same folder to resume.")],
    course: CourseFolder = None,
    entry: Annotated[
        list[str] | None, Option(metavar="NAME", help="What entries call their agent, if not GAME_agent.")
    ] = None,
    maps: Annotated[Path | None, Option("--map", help="A map of your own, or a folder of them.")] = None,
    games: Annotated[
        int | None, Option(min=2, max=1000, help="For each pairing, or levels for each entrant.")
    ] = None,
    rounds: Annotated[int, Option(min=1, help="The most opponents that anyone meets.")] = 10,
    work: Annotated[int | None, Option(min=1, help="Calls of the game's rules for each decision.")] = None,
    lines: Annotated[
        int | None, Option(min=100, help="Calls and passes of loops after which a decision is a runaway.")
    ] = None,
    aliases: Annotated[
        Path | None, Option(metavar="F.csv", help="A `student` and an `alias` on each line.")
    ] = None,
    anonymous: Annotated[
        bool | None, Option("--anonymous/--names", help="Keep real names off the pages, or show them again.")
    ] = None,
    seed: PrivateSeed = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    trust: Trust = False,
    json: Json = False,
) -> None:
    """Play a class's agents against each other and ours, and write a page of ratings and replays."""
    from coursekit.classroom.tournament.season import hold_tournament
    from coursekit.course.folder import Course

    with cluster(scheduler):
        report = hold_tournament(
            submissions,
            game,
            out,
            course=Course(course) if course else None,
            entry=entry or (),
            maps=maps,
            games=games,
            rounds=rounds,
            work=work,
            lines=lines,
            aliases=aliases,
            anonymous=anonymous,
            seed=seed,
            trust=trust,
            jobs=jobs or -1,
        )
    rows = [
        {"name": report.entrants[row.who].name, "yardstick": bool(report.entrants[row.who].yardstick)}
        | {name: value for name, value in vars(row).items() if name != "who"}
        for row in report.standings
    ]
    if json:
        print_json(standings=rows, not_entered=report.refused, fixtures=report.fixtures, played=report.played)
        return
    for place, row in enumerate(rows[:20], start=1):
        print(f"{place:>3}  {row['rating']:>5.0f} ± {row['margin']:<4.0f} {row['name']}")
    for student, why in report.refused.items():
        print(f"Not entered: {student}. {why}")
    forfeits = sum(row.forfeits for row in report.standings)
    print(
        f"{report.fixtures} fixtures ({report.played} played in this run), with {forfeits} games forfeited."
    )
    print(
        f"See {out / 'tournament.html'} and {out / 'reveal.html'}, and for any forfeits "
        f"{out / 'problems.csv'}."
    )


def handout(
    folder: Annotated[Path, Argument(metavar="DIR", help="Where to write it.")],
    lesson: Annotated[
        list[str] | None,
        Option(metavar="NN", help="A lesson to include. Repeat it, or leave it out for all."),
    ] = None,
    course: CourseFolder = None,
    colab: Annotated[bool, Option("--colab", help="Make each notebook work alone on Google Colab.")] = False,
    source: Annotated[
        str | None,
        Option(metavar="URL", help="The wheel or git repository that Colab installs coursekit from."),
    ] = None,
) -> None:
    """Write lessons for students, with no solutions."""
    from coursekit.course.folder import Course
    from coursekit.course.handout import write_handout

    if colab != (source is not None):
        raise InputError(
            "Give --colab and --source together, as in --colab --source https://example.org/you/coursekit"
        )
    changes = write_handout(folder, lesson or (), Course(course) if course else None, source)
    for name in changes.kept:
        print(f"Kept {name}, which has been edited.")
    print(f"Wrote {folder}. Students open it with `coursekit start {folder.resolve().name}`.")
    if colab:
        print(f"On Colab they need only a notebook from {folder / 'notebooks'}.")


def gradescope(
    lesson: LessonNumber,
    out: Annotated[Path, Option(metavar="F.zip", help="Where to write it.")] = Path("autograder.zip"),
    course: CourseFolder = None,
) -> None:
    """Write an autograder to upload to Gradescope."""
    from coursekit.classroom.gradescope.pack import write_autograder
    from coursekit.classroom.remembered import require_no_other_course
    from coursekit.core.manifest import bundled_root
    from coursekit.course.folder import Course

    if not course:
        require_no_other_course(lesson)
    write_autograder(out, lesson, Course(course or bundled_root()))
    print(f"Wrote {out}. It holds the private seed, so keep it from students.")
