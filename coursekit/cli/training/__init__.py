"""`coursekit train`, with a command for each game that has a learner."""

from typer import Typer

from coursekit.cli.training.football import football
from coursekit.cli.training.mario import mario
from coursekit.cli.training.racing import racing

app = Typer(help="Train a learner into a file. If the file exists, carry on from it.", no_args_is_help=True)
for command in (football, mario, racing):
    app.command()(command)
