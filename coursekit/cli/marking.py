"""Commands for an instructor's lab, marking and final marks."""

import contextlib
import time
import webbrowser
from collections import Counter
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from coursekit.cli.options import Json, print_json
from coursekit.core.errors import InputError

NoBrowser = Annotated[bool, Option("--no-browser", help="Only print the address.")]


def review(
    results: Annotated[Path, Argument(help="The folder that `grade` wrote.")],
    names: Annotated[bool, Option("--names", help="Show whose each answer is.")] = False,
    port: Annotated[int, Option(min=0, max=65535, help="The default is any that is free.")] = 0,
    no_browser: NoBrowser = False,
) -> None:
    """Mark written answers and settle doubtful marks, on a page that only this machine can open."""
    from coursekit.classroom.review import reviewing

    with reviewing(results, port, names) as address:
        _wait_at(address, no_browser, "Each decision is saved at once.")
    print(f"The results in {results} are up to date.")


def board(
    host: Annotated[
        str, Option(help="This machine's address in the room, to let other machines in.")
    ] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535)] = 8765,
    no_browser: NoBrowser = False,
) -> None:
    """Show a lab, live and without names: who has passed what, and the commonest mistakes."""
    from coursekit.classroom.board import showing_board

    with showing_board(host, port) as (page, for_learners):
        _wait_at(page, no_browser, f'Learners join with check.join("{for_learners}")')


def _wait_at(address: str, no_browser: bool, advice: str) -> None:
    with contextlib.suppress(KeyboardInterrupt):
        print(f"Open {address}", advice, "Stop with Ctrl+C.", sep="\n", flush=True)
        if not no_browser:
            webbrowser.open(address)
        while True:
            time.sleep(1)  # on Windows, Ctrl+C does not end a wait for a lock


def term(
    results: Annotated[
        list[Path], Argument(help="Folders from `grade` or `tournament`, or CSV files of marks.")
    ],
    out: Annotated[Path, Option(metavar="F.csv", help="Where the totals go.")],
    weight: Annotated[
        list[str] | None,
        Option(metavar="NAME=W", help="The weight of a folder, file or lesson. The default is 1."),
    ] = None,
    drop: Annotated[int, Option(min=0, help="How many of each student's lowest lessons do not count.")] = 0,
    last_place: Annotated[float, Option(min=0, max=100, help="Per cent for the last in a tournament.")] = 50,
    overrides: Annotated[
        Path | None, Option(metavar="F.csv", help="Marks set by hand, and other names.")
    ] = None,
    gradebook: Annotated[
        Path | None, Option(metavar="F.csv", help="Your Canvas or Moodle export, to fill in.")
    ] = None,
    column: Annotated[str | None, Option(help="The title of the gradebook's column for the total.")] = None,
    json: Json = False,
) -> None:
    """Add up a term's lessons and tournaments, in per cent."""
    from coursekit.classroom.term.totals import add_up

    weights = dict(map(_weight, weight or ()))
    report = add_up(
        results,
        out,
        weights=weights,
        drop=drop,
        last_place=last_place,
        overrides=overrides,
        gradebook=gradebook,
        column=column,
    )
    if json:
        students = [{"student": t.student, "total": t.total, "status": t.status} for t in report.totals]
        return print_json(students=students, not_in_gradebook=report.unplaced)
    counts = Counter(total.status.replace("_", " ") for total in report.totals)
    print(", ".join(f"{status}: {count}" for status, count in counts.items()) + f". See {out}.")
    for total in (total for total in report.totals if total.status == "needs_review"):
        print(f"  {total.student}: {' '.join(total.notes)}")
    for student in report.unplaced:
        print(
            f"  {student} matches nobody in the gradebook. Give their name there as same_as in --overrides."
        )
    if report.gradebook:
        print(f"Upload {report.gradebook}.")


def _weight(text: str) -> tuple[str, float]:
    name, _, weight = text.rpartition("=")
    with contextlib.suppress(ValueError):
        if name:
            return name, float(weight)
    raise InputError(f"Write a weight as in --weight marks/05=2, not {text!r:.60}.")
