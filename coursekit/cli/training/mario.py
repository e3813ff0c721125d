"""`coursekit train mario`."""

from typing import Annotated, Any

from typer import Option

from coursekit.cli.options import Jobs, Json, Scheduler, print_json
from coursekit.cli.training.common import Out, follow
from coursekit.core.parallel import cluster

Weight = Annotated[
    float | None, Option(help="A fitness weight, in place of the breed's.", show_default=False)
]


def mario(
    out: Out,
    breed: Annotated[
        str | None,
        Option(metavar="collector|hunter", help="A set of fitness weights. The default is collector."),
    ] = None,
    generations: Annotated[int, Option(min=0, help="Evolve until there have been this many in all.")] = 200,
    kills: Weight = None,
    coins: Weight = None,
    speed: Weight = None,
    finish: Weight = None,
    hits: Weight = None,
    difficulty: Annotated[int | None, Option(help="Of the training levels. The default is 3.")] = None,
    length: Annotated[int | None, Option(help="Of the training levels. The default is 500.")] = None,
    levels: Annotated[int | None, Option(help="New levels for each generation. The default is 3.")] = None,
    seed: Annotated[int | None, Option(help="The same seed gives the same selector.")] = None,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    json: Json = False,
) -> None:
    """A strategy selector, by evolution. A run that is resumed keeps its own settings."""
    from coursekit.games.mario import stored

    weights = _given(kills=kills, coins=coins, speed=speed, finish=finish, hits=hits)
    settings = _given(difficulty=difficulty, length=length, levels=levels, seed=seed)
    run = stored.resume(out, breed and breed.lower(), weights, settings)
    rows = (report._asdict() for report in stored.train(run, out, generations, jobs or -1))
    with cluster(scheduler):
        rounds = follow(rows, "generations", "mean", len(run.history), max(generations, len(run.history)))
    if json:
        print_json(generations=len(run.history), weights=vars(run.recipe.weights), rounds=rounds)
    else:
        print(f"{out} holds generation {len(run.history):,}. Try: coursekit play mario --agent {out}")


def _given(**options: Any) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}
