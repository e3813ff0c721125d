"""The figures of thin ice. Each is about one cell across, and has its centre at the origin."""

from functools import cache

from coursekit.core.palette import NIGHT, ORANGE, WHITE, YELLOW
from coursekit.core.scene import Circle, Curve, Drawing, Ellipse, Line, Polygon, Text

INK, SNOW, FROST, CRACK, WATER = "#101a2c", "#f4f9fd", "#d6e9f5", "#b3d2e6", "#123a63"

PENGUIN = Drawing(
    [
        Ellipse(0, 0.36, 0.3, 0.08, fill=INK, alpha=0.25),
        *(Ellipse(x, 0.34, 0.11, 0.05, fill=ORANGE) for x in (-0.12, 0.12)),
        *(
            Curve(f"M {0.2 * s} -.12 Q {0.46 * s} .02 {0.4 * s} .2 L {0.2 * s} .12 Z", fill=INK)
            for s in (-1, 1)
        ),
        Ellipse(0, -0.02, 0.26, 0.36, fill=INK),
        Ellipse(0, 0.1, 0.18, 0.22, fill=WHITE),
        *(Circle(x, -0.18, 0.075, fill=WHITE) for x in (-0.08, 0.08)),
        *(Circle(x, -0.18, 0.032, fill=INK) for x in (-0.07, 0.07)),
        Polygon(((-0.07, -0.11), (0.07, -0.11), (0, 0)), fill=ORANGE),
    ]
)
ROCK = Drawing(
    [
        Curve("M -.44 .38 L -.36 -.1 L -.1 -.4 L .24 -.3 L .45 .1 L .4 .38 Z", fill="#5d6878"),
        Curve("M .1 .38 L .24 -.3 L .45 .1 L .4 .38 Z", fill="#495363"),
        Curve("M -.36 -.1 L -.1 -.4 L .24 -.3 L .32 -.14 Q .1 -.02 0 -.14 Q -.16 .04 -.36 -.1 Z", fill=SNOW),
    ]
)
_RIM = "M -.44 0 L -.3 -.3 L -.05 -.36 L .1 -.44 L .36 -.26 L .45 .06 L .28 .36 L 0 .44 L -.3 .32 Z"
HOLE = Drawing([Curve(_RIM, fill=WATER, stroke=SNOW, thickness=0.05), Text(0, 0, "−10", 0.3, fill=WHITE)])
SPLASH = Drawing(
    Line(((x / 2, -0.15), (x, y)), stroke=WHITE, thickness=0.06)
    for x, y in ((-0.42, -0.4), (-0.16, -0.58), (0.16, -0.58), (0.42, -0.4))
)


@cache
def bucket(fish: str) -> Drawing:
    tails = (
        Polygon(
            ((x - 0.04, -0.1), (x - 0.13, -0.42), (x, -0.33), (x + 0.13, -0.42), (x + 0.04, -0.1)), fill=WATER
        )
        for x in (-0.15, 0.15)
    )
    pail = Curve("M -.36 -.16 L .36 -.16 L .27 .42 L -.27 .42 Z", fill=YELLOW, stroke=INK, thickness=0.04)
    return Drawing([*tails, pail, Text(0, 0.13, f"+{fish}", 0.32, fill=NIGHT, bold=True)])
