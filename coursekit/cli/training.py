"""`coursekit train GAME`, whose options are the settings that the game's learners declare."""

from inspect import Parameter, Signature
from pathlib import Path
from typing import Annotated, Any

from typer import Exit, Option, Typer
from typer.core import TyperGroup
from typer.main import get_command

from coursekit import games
from coursekit.cli.options import Jobs, Json, Scheduler, print_json
from coursekit.core.spec import GameSpec

INTERRUPTED = 130  # the exit status that a shell gives to Ctrl+C
OPTION_TYPES = {int: int, float: float, Path: Path, list: list[Path]}  # any other setting is text

Out = Annotated[Path, Option(metavar="F", help="The file to write, or to resume from.")]


class Games(TyperGroup):
    """A game is imported only when its command is asked for."""

    def list_commands(self, ctx: Any) -> list[str]:
        return games.names()

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name.startswith("-"):
            return None
        spec, single = games.spec(cmd_name), Typer(add_completion=False)
        single.command(cmd_name, help=_help(spec))(_command(spec))
        return get_command(single)


app = Typer(
    cls=Games, help="Train a learner into a file. If the file exists, carry on from it.", no_args_is_help=True
)


def _help(spec: GameSpec) -> str:
    from coursekit.arena.learners.catalogue import learners_of

    paragraphs = [f"Train a learner of {spec.name}."]
    for learner in learners_of(spec):
        summary = (learner.__doc__ or "").partition("\n")[0]
        paragraphs.append(f"{', '.join(learner.names)}: {summary}")
    return "\n\n".join(paragraphs)


def _command(spec: GameSpec) -> Any:
    def command(out: Path, scheduler: str | None, json: bool, **options: Any) -> None:
        from coursekit.arena.training import train
        from coursekit.core.parallel import cluster

        with cluster(scheduler):
            learner = train(spec, out=out, **options)
        if learner.last_run.stopped:
            raise Exit(INTERRUPTED)
        if json:
            print_json(**learner.report(), rounds=learner.last_run.rounds)
        else:
            print(f"{out} holds {learner.description} after {learner.done:,} {learner.unit}.")
            print(f"Raise --{learner.unit} for more, or try: coursekit play {spec.name} --agent {out}")

    options = [_option("out", Out, Parameter.empty), *_learners_options(spec)]
    options += [_option("jobs", Jobs), _option("scheduler", Scheduler), _option("json", Json, False)]
    command.__signature__ = Signature(options)  # type: ignore[attr-defined]
    command.__annotations__ = {option.name: option.annotation for option in options}
    return command


def _learners_options(spec: GameSpec) -> list[Parameter]:
    from coursekit.arena.learners.catalogue import learners_of
    from coursekit.arena.training import declared

    names = [name for one in learners_of(spec) for name in one.names]
    which = Option(metavar="|".join(names), help=f"The default is the file's, or {names[0]}.")
    options = {"learner": Annotated[str | None, which]}
    for learner in learners_of(spec):
        for name, setting in declared(learner).items():
            if setting.help and name not in options:
                usual = "" if setting.default is None else f" The default is {setting.default}."
                flag = f"--{name.replace('_', '-')}"
                metavar = "F" if setting.type in (Path, list) else "|".join(setting.choices) or None
                option = Option(flag, help=setting.help + usual, metavar=metavar)
                options[name] = Annotated[OPTION_TYPES.get(setting.type, str) | None, option]
    return [_option(name, annotation) for name, annotation in options.items()]


def _option(name: str, annotation: Any, default: Any = None) -> Parameter:
    return Parameter(name, Parameter.KEYWORD_ONLY, default=default, annotation=annotation)
