"""Charts in the course's colours."""

import math
import time
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import cycle
from random import Random
from statistics import fmean
from textwrap import fill
from typing import TYPE_CHECKING, Any

from coursekit.core import palette
from coursekit.core.picture import Picture, Pictured
from coursekit.core.stats import estimate, is_share
from coursekit.core.stopping import uninterrupted

if TYPE_CHECKING:  # matplotlib is slow to import, and every lesson's first cell comes here
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

Samples = Mapping[str, Sequence[float]]  # for each contestant, one value per trial

PANEL_INCHES, PAGE_INCHES, PAGE_DPI = 4.0, 8.8, 92  # a notebook shrinks anything wider, text and all
MAX_COLUMNS = 3
MARGIN_INCHES, GAP_INCHES = 1.0, 0.2  # about what labels take, to the left of the panels and between them
TITLE_LETTERS, LEGEND_LETTERS = 12, 13  # that fit in an inch
LEGEND_ROW_INCHES, LEGEND_MARK_LETTERS = 0.26, 8
MARKERS = "os^Dv*P"  # one more than there are colours, so that a seventh line is unlike the first
TRIAL, INTERVAL = "one trial", "95% interval of the mean"
BAR_MARKS: dict[str, dict[str, Any]] = {
    TRIAL: {"color": palette.SKY, "marker": ".", "linestyle": "none"},
    INTERVAL: {"color": palette.WHITE},
}
REDRAW_SECONDS = 0.8


@dataclass(frozen=True, repr=False)
class Chart(Pictured):
    description: str
    png: bytes
    width: int
    alt: str

    def __repr__(self) -> str:
        return f"<Chart: {self.description}>"

    def _picture(self) -> Picture:
        return Picture(self.png, self.width, self.alt)


def compare(panels: Mapping[str, Samples], intervals: bool = False, **limits: Any) -> Chart:
    """For each measure, a bar for each contestant's mean and a dot for each trial.

    Trials that are True or False make a share, which has a whisker for its 95% interval in place of dots.
    With `intervals`, so has every bar. `limits` are matplotlib's.
    """
    names = list(next(iter(panels.values())))
    with _panels(panels, height=0.9 + 0.46 * len(names), sharey=True) as (figure, all_axes):
        for axes, samples in zip(all_axes, panels.values(), strict=True):
            for row, values in enumerate(samples.values()):
                _bar(axes, row, values, intervals)
            axes.locator_params(axis="x", nbins=4)
            axes.set_yticks(range(len(names)), names, color=palette.WHITE, parse_math=False)
            axes.set(ylim=(len(names) - 0.5, -0.5))
            if all(map(is_share, samples.values())):
                axes.set(xlim=(0, 1))
                axes.xaxis.set_major_formatter("{x:.0%}")
            elif min(map(min, samples.values())) >= 0:
                axes.set(xlim=(0, None))
            axes.set(**limits)
        _legend(figure, _bar_marks(all_axes))
        return _finish(figure, panels, _in_words("Bar chart", panels, _mean))


def shares(panels: Mapping[str, Mapping[str, int]], games: int) -> Chart:
    """For each measure, each contestant's share of wins, from how many of `games` it won."""
    return compare(
        {
            measure: {name: [game < wins for game in range(games)] for name, wins in counts.items()}
            for measure, counts in panels.items()
        }
    )


def _bar(axes: "Axes", row: int, values: Sequence[float], interval: bool) -> None:
    mean, low, high = estimate(values)
    axes.barh(row, mean, 0.66, color=palette.DEEP_BLUE, edgecolor=palette.SKY, linewidth=0.6)
    if len(values) > 1 and not is_share(values):
        jitter, alpha = Random(row), 0.8 if len(values) < 100 else 0.25
        heights = [row + jitter.uniform(-0.24, 0.24) for _ in values]
        axes.scatter(values, heights, 9, palette.SKY, alpha=alpha, lw=0, clip_on=False, label=TRIAL)
    if (interval or is_share(values)) and low <= high:
        axes.hlines(row, low, high, color=palette.WHITE, label=INTERVAL)
    axes.text(1.03, row, _mean(values), transform=axes.get_yaxis_transform(), va="center", weight="bold")


def _bar_marks(all_axes: Sequence["Axes"]) -> dict[str, dict[str, Any]]:
    """What the dots and the whiskers mean, if there are any."""
    drawn = {marks.get_label() for axes in all_axes for marks in axes.collections}
    return {name: look for name, look in BAR_MARKS.items() if name in drawn}


def curves(x_label: str, xs: Sequence[float], panels: Mapping[str, Samples], **limits: Any) -> Chart:
    """For each measure, a line for each contestant as one setting changes. A line may stop short.

    `limits` are matplotlib's, such as `xscale="log"` or `ylim=(0, 100)`.
    """
    looks = _looks(panels.values(), MARKERS)
    with _panels(panels, height=2.9, sharey=False) as (figure, all_axes):
        for axes, lines in zip(all_axes, panels.values(), strict=True):
            for name, ys in lines.items():
                axes.plot(xs[: len(ys)], ys, markersize=4.5, markevery=1 + len(xs) // 25, **looks[name])
            axes.set(**{"xlabel": x_label, "ylim": (0, None)} | limits)
            _spell_out_powers(axes)
        _legend(figure, looks)
        return _finish(figure, panels, _in_words(f"Line chart over {x_label}, {_span(xs)}", panels, _course))


def clouds(panels: Mapping[tuple[str, str], Mapping[str, tuple[Any, Any]]]) -> Chart:
    """For each pair of measures (across, up), a cloud of dots for each contestant's xs and ys."""
    titles, looks = [up for _, up in panels], _looks(panels.values(), "ox^")
    with _panels(titles, height=3.1, sharey=False) as (figure, all_axes):
        for axes, ((across, _), named) in zip(all_axes, panels.items(), strict=True):
            for name, (xs, ys) in named.items():
                axes.scatter(xs, ys, s=10, alpha=0.8, linewidths=0.9, **looks[name])
            axes.set(xlabel=across)
        _legend(figure, looks, linestyle="none")
        pairs = {f"{up} against {across}": named for (across, up), named in panels.items()}
        return _finish(figure, titles, _in_words("Scatter chart", pairs, _extent))


def live(stages: Iterable[Callable[[], Chart]]) -> None:
    """Show one chart that follows some slow work. Each stage says how to draw it, if there is time to."""
    from IPython.display import DisplayHandle

    place, due, draw = DisplayHandle(), -math.inf, None
    show: Callable[[Chart], None] = place.display
    try:
        for draw in stages:
            if time.monotonic() > due:
                # A stop inside matplotlib, above all while it loads, breaks later charts.
                with uninterrupted():
                    show(draw())
                    show, due = place.update, time.monotonic() + REDRAW_SECONDS
    finally:  # so that after a stop, too, it shows how far the work got
        if draw:
            with uninterrupted():
                show(draw())


@contextmanager
def _panels(titles: Collection[str], height: float, sharey: bool) -> Iterator[tuple["Figure", list["Axes"]]]:
    import matplotlib
    from matplotlib.figure import Figure

    style: Any = {
        **dict.fromkeys(("figure.facecolor", "axes.facecolor"), palette.NIGHT),
        **dict.fromkeys(("axes.labelcolor", "xtick.color", "ytick.color"), palette.MIST),
        **dict.fromkeys(("axes.spines.top", "axes.spines.right"), False),
        "axes.edgecolor": palette.SLATE,
        "font.size": 10,  # points, which are 12.8 pixels on the page
        "figure.constrained_layout.w_pad": 0.12,
        "figure.constrained_layout.h_pad": 0.12,
        "text.color": palette.WHITE,
    }
    with matplotlib.rc_context(style):
        rows = math.ceil(len(titles) / MAX_COLUMNS)
        columns = math.ceil(len(titles) / rows)
        width = min(PAGE_INCHES, PANEL_INCHES * max(1.5, columns))
        figure = Figure((width, rows * height), layout="constrained")
        all_axes = list(figure.subplots(rows, columns, sharey=sharey, squeeze=False).flat)
        while len(all_axes) > len(titles):
            all_axes.pop().remove()
        letters = int(TITLE_LETTERS * ((width - MARGIN_INCHES) / columns - GAP_INCHES))
        for axes, title in zip(all_axes, titles, strict=True):
            axes.set_title(fill(title, letters), loc="left", fontsize=10.5, parse_math=False)
        yield figure, all_axes


def _looks(panels: Iterable[Mapping[str, Any]], markers: str) -> dict[str, dict[str, Any]]:
    """Each contestant's colour and marker, which are the same in every panel."""
    names = dict.fromkeys(name for panel in panels for name in panel)
    return {
        name: {"color": colour, "marker": marker}
        for name, colour, marker in zip(names, cycle(palette.SERIES), cycle(markers))
    }


def _legend(figure: "Figure", looks: Mapping[str, dict[str, Any]], **common: Any) -> None:
    """Under the panels, where it covers no data. The figure grows to hold it."""
    from matplotlib.lines import Line2D

    if not looks:
        return
    names = list(map(str, looks))
    widest = LEGEND_MARK_LETTERS + max(map(len, names))
    columns = max(1, int(figure.get_figwidth() * LEGEND_LETTERS / widest))
    figure.set_figheight(figure.get_figheight() + LEGEND_ROW_INCHES * math.ceil(len(names) / columns))
    marks = [Line2D([], [], **common, **look) for look in looks.values()]
    legend = figure.legend(
        marks, names, loc="outside lower center", ncols=columns, frameon=False, borderpad=0
    )
    for text in legend.get_texts():
        text.set_parse_math(False)


def _spell_out_powers(axes: "Axes") -> None:
    """Large numbers get commas. A logarithmic axis says 1,000, since the 3 of 10³ is too small to read."""
    for axis in (axes.xaxis, axes.yaxis):
        if axis.get_scale() == "log":
            low, high = axis.get_view_interval()
            axis.set_major_formatter(lambda value, _: _number(value))
            axis.set_minor_formatter((lambda value, _: _number(value)) if high < 10 * low else "")
        elif axis.get_view_interval()[1] >= 10_000:
            axis.set_major_formatter("{x:,.0f}")
            if axis is axes.xaxis:
                axes.locator_params(axis="x", nbins=4)  # or the long labels would touch


def _finish(figure: "Figure", titles: Iterable[str], alt: str) -> Chart:
    from coursekit.core import poster

    png = poster.compress(figure, PAGE_DPI * poster.SHARPNESS)
    return Chart("; ".join(titles), png, round(figure.get_figwidth() * PAGE_DPI), alt)


def _in_words(kind: str, panels: Mapping[str, Mapping[str, Any]], summary: Callable[[Any], str]) -> str:
    """The alt text: for each measure, each contestant's main figures."""
    sentences = (
        f"{title}: {'; '.join(f'{name}, {summary(values)}' for name, values in named.items())}."
        for title, named in panels.items()
    )
    return " ".join([f"{kind}.", *sentences])


def _mean(values: Sequence[float]) -> str:
    return f"{fmean(values):.0%}" if is_share(values) else _number(fmean(values))


def _course(ys: Sequence[float]) -> str:
    """Where a line begins and ends, and how far it strays beyond those."""
    known = [y for y in ys if y is not None and math.isfinite(y)]
    if not known:
        return "no values"
    first, last = _number(known[0]), _number(known[-1])
    extremes = {"lowest": _number(min(known)), "highest": _number(max(known))}
    beyond = [f"{word} {value}" for word, value in extremes.items() if value not in (first, last)]
    return ", ".join([f"from {first} to {last}", *beyond])


def _extent(cloud: tuple[Any, Any]) -> str:
    xs, ys = cloud
    return f"{len(xs):,} dots, {_span(xs)} across and {_span(ys)} up"


def _span(values: Sequence[float]) -> str:
    return f"{_number(min(values))} to {_number(max(values))}" if len(values) else "nothing"


def _number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
