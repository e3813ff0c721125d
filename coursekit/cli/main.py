"""The `coursekit` command. Commands import what they need as they run, so that --help is quick."""

import io
import sys
import traceback

import typer

from coursekit.cli import course, games, marking, teaching, training
from coursekit.core.errors import InputError, users_part

app = typer.Typer(
    help="A Jupyter course on game AI. New here? Run `coursekit start`.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
)
for command in (course.start, course.check, course.submit, games.route, games.play):
    app.command()(command)
app.add_typer(training.app, name="train")
TERM = teaching.handout, marking.board, teaching.grade, marking.review, teaching.tournament, marking.term
for tool in (*TERM, teaching.gradescope, course.copy, course.build, course.site):
    app.command(rich_help_panel="For instructors")(tool)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a redirected stream on Windows lacks ✓ and →
    try:
        app(prog_name="coursekit")
    except InputError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
    except Exception as error:
        own = users_part(error.__traceback__)
        if not own or any(frame.f_globals.get("__spec__") for frame, _ in traceback.walk_tb(own)):
            raise
        traceback.print_exception(error.with_traceback(own), chain=False)  # it came from the user's own file
        sys.exit(1)
