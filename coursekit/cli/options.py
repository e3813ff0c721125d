"""Options that several commands share."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

Json = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
Jobs = Annotated[int | None, typer.Option(min=1, help="How many cores to use. The default is all of them.")]
Scheduler = Annotated[
    str | None,
    typer.Option(metavar="ADDRESS", help="A Dask scheduler to do the work, in place of this machine."),
]
CourseFolder = Annotated[
    Path | None, typer.Option("--course", metavar="DIR", help="The folder with course.toml.")
]


def print_json(**fields: Any) -> None:
    print(json.dumps(fields))
