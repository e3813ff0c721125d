"""Commands for taking and writing the course."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from coursekit.cli.options import CourseFolder, Json, print_json
from coursekit.core.errors import InputError

if TYPE_CHECKING:
    from coursekit.grading.judge import Mark


def start(
    folder: Annotated[
        Path | None,
        Argument(
            metavar="[DIR]", help="Where your copy lives. The default is the course you are in, or my-course."
        ),
    ] = None,
    no_lab: Annotated[bool, Option("--no-lab", help="Copy the course without opening it.")] = False,
) -> None:
    """Copy the course to a folder, or bring your copy up to date with your work, and open JupyterLab."""
    from coursekit.course.start import compile_in_background, copy_course, course_folder, open_lab

    folder = course_folder(folder)
    changes = copy_course(folder)
    for verb, names in (("Added", changes.added), ("Refreshed", changes.refreshed)):
        for name in names:
            print(f"{verb} {name}")
    for name, old in changes.updated.items():
        print(f"Updated {name}, with all that you wrote in it. Your earlier file is {old}.")
    for problem in changes.problems:
        print(f"{problem} It is left as it is.")
    for name in changes.kept:
        print(f"Kept your {name}. For the course's own version, rename yours and start again.")
    print(f"Your course is in {folder.resolve()}", flush=True)
    compile_in_background()
    if not no_lab:
        open_lab(folder)


def check(
    notebook: Annotated[Path, Argument(help="A saved .ipynb or .py file.")],
    lesson: Annotated[str | None, Option(help="Its number, if the file does not say.")] = None,
    course: CourseFolder = None,
    seed: Annotated[int, Option(help="Chooses the cases. Notebooks use 0.")] = 0,
    json: Json = False,
) -> None:
    """Mark one saved notebook. This runs its code."""
    from coursekit.course.folder import Course
    from coursekit.course.marking import check_notebook

    marks = check_notebook(notebook, lesson, Course(course) if course else None, seed)
    _print_marks(marks, json)


def submit(
    notebook: Annotated[Path, Argument(help="A saved .ipynb or .py file.")],
    include: Annotated[
        list[Path] | None, Option(metavar="PATH", help="Another file or folder to pack.")
    ] = None,
    out: Annotated[Path | None, Option(metavar="F.zip", help="The default is beside the notebook.")] = None,
    lesson: Annotated[str | None, Option(help="Its number, if the file does not say.")] = None,
    course: CourseFolder = None,
    json: Json = False,
) -> None:
    """Mark a notebook, then zip it with the weights and recordings that it needs."""
    from coursekit.classroom.submit import submit
    from coursekit.course.folder import Course

    packed = submit(notebook, include or (), out, lesson, Course(course) if course else None)
    _print_marks(packed.marks, json, zip=str(packed.path), files=packed.files)
    if not json:
        print(f"Hand in {packed.path}. It holds {', '.join(packed.files)}.")


def _print_marks(marks: "list[Mark]", json: bool, **fields: object) -> None:
    from coursekit.grading.feedback import as_text

    score, max_score = sum(mark.score for mark in marks), sum(mark.max_score for mark in marks)
    if json:
        exercises = [
            {
                "name": m.exercise.name,
                "score": m.score,
                "max_score": m.max_score,
                "status": m.status,
                "mistakes": m.mistakes,
            }
            | ({"doubt": m.doubt} if m.doubt else {})
            | ({"private": True} if m.exercise.is_private else {})
            for m in marks
        ]
        print_json(score=score, max_score=max_score, exercises=exercises, **fields)
    else:
        print(*map(as_text, marks), f"Total: {score:g} / {max_score:g}", sep="\n\n")


def copy(
    lesson: Annotated[str, Argument(metavar="NN", help="The lesson's number.")],
    folder: Annotated[Path, Argument(metavar="DIR", help="Your course. It is made if need be.")] = Path(),
) -> None:
    """Copy one of our lessons into a course of your own, to edit."""
    from coursekit.course.handout import copy_lesson

    for file in copy_lesson(lesson, folder):
        print(f"Wrote {file}")
    print(f"After you edit them, run `coursekit build --course {folder}`.")


def site(
    folder: Annotated[Path, Argument(metavar="DIR", help="Where to write it.")],
    course: CourseFolder = None,
    title: Annotated[str, Option(help="The name at the top of each page.")] = "coursekit",
) -> None:
    """Write a static web site with the lessons and the manual, and no solutions."""
    from coursekit.course.folder import Course
    from coursekit.course.site.publish import write_site

    print("Building the site, which takes up to a minute…", file=sys.stderr)
    print(f"Open {write_site(folder, Course(course) if course else Course.around(Path.cwd()), title)}")


def build(
    check: Annotated[bool, Option("--check", help="Only report drift, and exit 1 if there is any.")] = False,
    solved: Annotated[Path | None, Option(metavar="DIR", help="Write solved notebooks here instead.")] = None,
    lesson: Annotated[
        list[str] | None, Option(metavar="NN", help="Build only this. It may be repeated.")
    ] = None,
    course: CourseFolder = None,
) -> None:
    """Make notebooks/ from solutions/."""
    from coursekit.course import build as builder
    from coursekit.course.folder import Course

    chosen = Course(course) if course else Course.around(Path.cwd())
    if not course and not Path.cwd().resolve().is_relative_to(chosen.root) and not (check or solved):
        raise InputError("There is no course.toml in or above this folder. Name the course with --course.")
    if solved or not check:
        for path in (
            builder.write_solved(chosen, solved, lesson or ())
            if solved
            else builder.build(chosen, lesson or ())
        ):
            print(f"Wrote {path}")
    if check:
        if differences := builder.drift(chosen, lesson or ()):
            print(*differences, "Run `coursekit build`.", sep="\n", file=sys.stderr)
            raise typer.Exit(1)
        print("The notebooks are up to date.")
