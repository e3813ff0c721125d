"""The replay player as a file on its own."""

import io

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from coursekit.core import poster
from coursekit.core.scene import (
    Circle,
    Curve,
    Drawing,
    Ellipse,
    Line,
    Polygon,
    Rect,
    Scene,
    Stamp,
    Table,
    Text,
    Tiles,
)
from coursekit.views import trailer
from coursekit.views.replay import Replay

RED, BLUE = "#ff0000", "#0000ff"
LEAF = Drawing(
    [
        Curve("M -1 -1 Q 0 -3 2 -1 C 2 1 1 1 0 1 Z", fill="#ff8800"),
        Stamp(Drawing([Ellipse(0, 0, 0.3, 1, fill=BLUE)]), 1, 0),
    ]
)


def ball(x):
    shapes = [Rect(0, 0, 1, 1, fill=BLUE, layer="thoughts"), Circle(x + 0.5, 2.5, 0.4, fill=RED, key="ball")]
    return Scene(11, 5, shapes, caption=f"at {x}", stats=(("x", str(x)),))


@pytest.fixture
def show(page, tmp_path):
    errors, requests = [], []
    page.on("pageerror", errors.append)
    page.on("request", lambda request: requests.append(request.url))

    def show(replay):
        replay.save(tmp_path / "replay.html")
        page.goto((tmp_path / "replay.html").as_uri())
        expect(page.locator(".counter")).to_contain_text("/")

    yield show
    assert not errors
    assert all(url.startswith(("file:", "data:", "blob:")) for url in requests)


def pixels(page):
    return np.array(Image.open(io.BytesIO(page.locator("canvas").screenshot())).convert("RGB"))


def where(page, colour):
    """The mean x of the pixels of this colour, as a share of the canvas's width."""
    image = pixels(page)
    _, xs = np.nonzero((image == colour).all(axis=2))
    return xs.mean() / image.shape[1] if len(xs) else None


def test_step_scrub_and_overlays(page, show):
    show(Replay(map(ball, range(11))))
    page.get_by_role("button", name="Step forward").click()
    expect(page.locator(".caption")).to_have_text("at 1")
    page.get_by_label("Position").fill("5")
    assert where(page, (255, 0, 0)) == pytest.approx(0.5, abs=0.01)
    page.get_by_role("button", name="Step back").click()
    expect(page.locator(".stats")).to_have_text("x 4")
    assert where(page, (0, 0, 255)) is not None
    page.get_by_role("button", name="thoughts").click()
    assert where(page, (0, 0, 255)) is None


def test_play_pause_speed_and_gliding(page, show):
    page.clock.install(time=0)
    show(Replay(map(ball, range(11)), per_second=1))
    page.clock.pause_at(3600)
    page.get_by_role("button", name="Play", exact=True).click()
    page.clock.run_for(5500)
    expect(page.locator(".caption")).to_have_text("at 5")
    between = where(page, (255, 0, 0))
    page.get_by_role("button", name="Pause").click()
    page.clock.run_for(3000)
    assert where(page, (255, 0, 0)) == pytest.approx(0.5, abs=0.01)
    assert 0.52 < between < 0.57
    page.get_by_label("Speed").select_option("4")
    page.get_by_role("button", name="Play", exact=True).click()
    page.clock.run_for(1100)
    expect(page.locator(".caption")).to_have_text("at 9")
    page.clock.run_for(1000)
    expect(page.get_by_role("button", name="Play again")).to_be_visible()


def test_text_stays_text(page, show):
    nasty = "</script><img src=x onerror=alert(1)> $x$ &amp;"
    table = Table(nasty, (nasty,), ((nasty,),))
    shapes = [Text(1, 1, nasty, 1, fill=RED, layer=nasty)]
    show(Replay([Scene(4, 3, shapes, nasty, ((nasty, RED),), ((nasty, nasty),), table)], nasty))
    for part in (".title", ".caption", "td", ".legend", ".layers"):
        expect(page.locator(part)).to_have_text(nasty)
    assert page.title() == nasty


def test_the_canvas_and_the_poster_draw_the_same_picture(page, show):
    shapes = [
        Tiles(("ab" * 10,) * 12, (("a", "#204060"),)),
        Rect(3, 2, 4, 3, 1, fill=RED, stroke=BLUE, thickness=0.4),
        Stamp(LEAF, 9, 4, turn=0.7, scale=1.5, mirrored=True, alpha=0.8),
        Circle(13, 4, 2, fill="#00ff00", alpha=0.5),
        Line(((3, 8), (8, 10), (9, 7)), stroke="#ffff00", thickness=0.6),
        Polygon(((12, 7), (17, 8), (13, 10)), fill="#ffffff"),
    ]
    scene = Scene(16, 10, shapes, camera=(2, 1))
    show(Replay([scene]))
    canvas = Image.fromarray(pixels(page))
    still = Image.open(io.BytesIO(poster.png(scene))).convert("RGB")
    margin, spare = poster.MARGIN * poster.SHARPNESS, (canvas.height - canvas.width / 1.6) / 2
    a = canvas.crop((0, spare, canvas.width, canvas.height - spare)).resize((80, 50))
    b = still.crop((margin, margin, still.width - margin, still.height - margin)).resize((80, 50))
    assert np.abs(np.array(a, float) - np.array(b, float)).mean() < 3


@pytest.mark.full
def test_all_five_games_of_the_trailer_move_until_they_are_paused(page):
    def pictures(milliseconds_later):
        page.clock.run_for(milliseconds_later)
        return page.locator("canvas").evaluate_all("all => all.map(canvas => canvas.toDataURL())")

    page.clock.install(time=0)
    page.set_content(trailer.watch()._repr_mimebundle_()[0]["text/html"])
    expect(page.locator("figcaption b")).to_have_text(
        ["Bomberman", "Paper football", "Pac-Man", "Mario", "Racing"]
    )
    page.clock.pause_at(3600)
    assert all(a != b for a, b in zip(pictures(50), pictures(1200), strict=True))
    page.get_by_role("button", name="Pause").click()
    assert pictures(0) == pictures(1200)
