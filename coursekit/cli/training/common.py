"""What the training commands share: their options, and a live curve for the terminal."""

import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import fmean
from typing import Annotated, Any

from typer import Option

Out = Annotated[Path, Option(metavar="F", help="The file to write, or to resume from.")]
Seed = Annotated[int, Option(help="The same seed gives the same learner.")]

BARS, CURVE_WIDTH = "▁▂▃▄▅▆▇█", 24


def follow(rounds: Iterable[dict[str, Any]], unit: str, measure: str, done: int, total: int) -> list[Any]:
    """Run the rounds, each of which says how many `unit` are done, beside a curve of their `measure`."""
    from tqdm import tqdm

    rows: list[dict[str, Any]] = []
    with tqdm(total=total, initial=done, unit=f" {unit}", disable=None) as bar:
        for row in rounds:
            rows.append(row)
            curve = sparkline([row[measure] for row in rows])
            bar.set_postfix_str(f"{measure} {curve} {row[measure]:.4g}", refresh=False)
            bar.update(row[unit] - bar.n)
            if bar.disable:  # in a log, a line for each round
                bar.write(f"{row[unit]:>9,} {unit}: {measure} {row[measure]:.4g}", file=sys.stderr)
    return rows


def sparkline(values: Sequence[float]) -> str:
    step = -(-len(values) // CURVE_WIDTH)
    means = [fmean(values[i : i + step]) for i in range(0, len(values), step)]
    low, spread = min(means), max(means) - min(means) or 1
    return "".join(BARS[round((len(BARS) - 1) * (mean - low) / spread)] for mean in means)
