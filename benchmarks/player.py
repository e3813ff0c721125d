"""Frames per second of the replay player, in headless Chromium with no GPU.

python run.py python benchmarks/player.py
"""

import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

import coursekit
from coursekit.games.routes import maps, romania
from coursekit.labs import grids, roads

FLAGS = ["--disable-gpu", "--disable-background-networking", "--disable-component-update"]
# Counts the times that the player clears its canvas, which it does once for each picture.
COUNT = """async (seconds) => {
  let pictures = 0;
  const clear = CanvasRenderingContext2D.prototype.clearRect;
  CanvasRenderingContext2D.prototype.clearRect = function (...box) { pictures++; clear.apply(this, box); };
  const began = performance.now();
  await new Promise((done) => setTimeout(done, 1000 * seconds));
  return (1000 * pictures) / (performance.now() - began);
}"""


def main() -> None:
    replays = {
        "Bomberman, 33 × 33, with overlays": coursekit.play(
            "bomberman", "champion", map="size=33", ticks=1000
        ).replay(),
        "Paper football": coursekit.play("football", "minimax", "minimax").replay(),
        "Pac-Man, with overlays": coursekit.play("pacman", "champion", "starter", ticks=1000).replay(),
        "Mario, with overlays": coursekit.play("mario", "champion", ticks=1000).replay(),
        "Racing, six cars": coursekit.play("racing", *["champion"] * 6, ticks=1000).replay(),
        "Gem rush, with overlays": coursekit.play("gems", "champion", "champion").replay(),
        "A* in Romania": roads.watch(romania.trip("Arad", "Neamt")),
        "A* on a 256 × 256 grid": grids.watch(maps.across(maps.ruins(256, 256))),
    }
    print("| Replay | Scenes | Page, kB | Frames per second |\n|---|--:|--:|--:|")
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS).new_page()
        for name, replay in replays.items():
            file, replay.autoplay = Path(folder, "replay.html"), True
            replay.save(file)
            page.goto(file.as_uri())
            page.get_by_role("button", name="Pause").wait_for()
            rate = page.evaluate(COUNT, 4)
            print(f"| {name} | {len(replay.scenes)} | {file.stat().st_size // 1000} | {rate:.0f} |")


if __name__ == "__main__":
    main()
