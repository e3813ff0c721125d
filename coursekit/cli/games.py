"""Commands for finding routes and playing games."""

import contextlib
import math
import sys
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from coursekit.cli.options import Json, print_json
from coursekit.core.budget import Budget
from coursekit.core.errors import InputError
from coursekit.games import GAMES


def route(
    start: Annotated[str | None, Argument(metavar="[FROM]", help="A city in Romania.")] = None,
    goal: Annotated[str | None, Argument(metavar="[TO]", help="Another city.")] = None,
    map_file: Annotated[Path | None, Option("--map", help="A Moving AI .map file.")] = None,
    scenarios: Annotated[Path | None, Option(help="A .scen file of queries for the map.")] = None,
    method: Annotated[str, Option(metavar="astar|jps", help="How to search the map.")] = "jps",
    json: Json = False,
) -> None:
    """Find the shortest road in Romania, or answer a file of queries on a grid."""
    if start and goal and not (map_file or scenarios):
        _drive(start, goal, json)
    elif map_file and scenarios and not start:
        _walk(map_file, scenarios, method.lower(), json)
    else:
        raise InputError(
            "Give either two cities (in quotes if a name has a space), or --map and --scenarios."
        )


def _drive(start: str, goal: str, json: bool) -> None:
    from coursekit.games.routes import romania

    path, cost = romania.route(start, goal)
    if json:
        print_json(path=path, cost=cost)
    else:
        print(f"{' -> '.join(path)}: {cost:g} km")


def _walk(map_file: Path, scenarios: Path, method: str, json: bool) -> None:
    from coursekit.games.routes.scenarios import run_scenarios

    results = run_scenarios(map_file, scenarios, method)
    problems = [
        {"index": i, "line": q.line, "message": q.problem} for i, q in enumerate(results.queries) if q.problem
    ]
    for problem in problems:
        print(f"{scenarios}, line {problem['line']}: {problem['message']}", file=sys.stderr)
    if json:
        print_json(
            lengths=results.lengths,
            cpu_seconds=results.cpu_seconds,
            agreeing=results.agreeing,
            problems=problems,
        )
        return
    for query, length in zip(results.queries, results.lengths, strict=True):
        missing = f"impossible (line {query.line})" if query.problem else "no path"
        print(f"{query.start} -> {query.goal}: {missing if length is None else format(length, '.5f')}")
    print(
        f"{results.agreeing} of {len(results.queries)} lengths agree with the file "
        f"({results.cpu_seconds:.3f} s of CPU)."
    )


def play(
    game: Annotated[str, Argument(help=f"One of {', '.join(GAMES)}, or a Python file with a Game.")],
    agent: Annotated[
        str | None,
        Option(help="A name, file.py:function, a trained file or program:COMMAND. The default is champion."),
    ] = None,
    opponent: Annotated[
        str | None, Option(help="The same, for the other players. The default is random, or nobody.")
    ] = None,
    map: Annotated[str | None, Option(help="A named map, a map file, or a folder of them.")] = None,
    games: Annotated[int, Option(min=1, help="How many games.")] = 1,
    ticks: Annotated[int | None, Option(min=1, help="Stop each game after this many.")] = None,
    seed: Annotated[int, Option(help="The first game's seed. Later games count up from it.")] = 0,
    work: Annotated[int | None, Option(min=1, help="Each decision's budget of counted work.")] = None,
    milliseconds: Annotated[float | None, Option(min=1, help="Or its time.")] = None,
    replay: Annotated[Path | None, Option(metavar="F.html", help="Save the first game as a page.")] = None,
    record: Annotated[Path | None, Option(metavar="F.json", help="Save the first game's actions.")] = None,
    json: Json = False,
) -> None:
    """Play games between agents and report how they went."""
    from coursekit.arena.players import best_agent
    from coursekit.arena.playing import play_series

    budget, rows = Budget(work or math.inf, milliseconds or math.inf), list[dict[str, Any]]()
    with contextlib.redirect_stdout(sys.stderr):  # an agent's prints must not spoil the report
        for name, match in play_series(game, agent, opponent, map, games, seed, ticks, budget, bool(replay)):
            if record and not rows:
                match.record.save(record)
            if replay and not rows:
                match.replay().save(replay)
            rows.append({"map": name} | _summary(match))
            if match.forfeit:
                rows[-1]["forfeit"] = match.forfeit._asdict()
    if json:
        print_json(games=rows)
        return
    for row in rows:
        shown = (
            (name, value) for name, value in row.items() if name not in (*match.game.json_only, "forfeit")
        )
        print(
            "  ".join(
                f"{name} {format(value, '.4g') if isinstance(value, float) else value}"
                for name, value in shown
            )
        )
        if forfeit := row.get("forfeit"):
            print(f"  {'An opponent' if forfeit['player'] else 'The agent'} forfeits. {forfeit['reason']}")
    print(f"{agent or best_agent(game)} won {sum(row['won'] for row in rows)} of {len(rows)}.")


def _summary(match: Any) -> dict[str, Any]:
    """How the game went for the first seat."""
    return {
        "seed": match.record.seed,
        "score": match.scores[0],
        "won": match.winner == 0,
        "ticks": match.ticks,
        "cpu_ms_per_decision": match.cpu_ms_per_decision[0],
        **match.game.report(match.state, 0),
        **{f"mean_{name}": _first_note(match, name) for name in match.game.noted},
    }


def _first_note(match: Any, name: str) -> float | None:
    """The first seat's, or if it notes none, an opponent's."""
    return next((notes[name] for notes in match.notes if name in notes), None)
