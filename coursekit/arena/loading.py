"""`coursekit.load`: opening a stored learner or record, of whichever game."""

from collections import deque
from collections.abc import Iterator, Sequence
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from coursekit import games
from coursekit.arena.learners.catalogue import KINDS, learners_of
from coursekit.arena.match import Match
from coursekit.core import learner
from coursekit.core.errors import InputError, brief, unknown
from coursekit.core.files import as_path, read_json
from coursekit.core.manifest import enclosing_course, load_games
from coursekit.core.record import Record
from coursekit.core.spec import GameSpec


@brief
def load(path: str | Path) -> Any:
    """Open a file that `train`, a learner's `save` or a record's `save` wrote.

    A learner comes back ready to play, or to train further. A record comes back as a `Match`, which a
    notebook displays as its replay.
    """
    path = as_path("path", path)
    content = read_json(path, learner.MAX_MEGABYTES)
    label = str(content.get("format")) if isinstance(content, dict) else ""
    if label == "coursekit record":
        return _replayed(path)
    if label.removeprefix("coursekit ") in KINDS:
        return learner.restore(path, content, learners_of(_known(path, content.get("game"))))
    if label.startswith("coursekit "):
        for group in _learners(label):
            if classes := [one for one in group if label == f"coursekit {one.kind}"]:
                return learner.restore(path, content, classes)
    raise InputError(f"{path}: this is not a coursekit learner or record.")


def _learners(label: str) -> Iterator[Sequence[type[learner.Learner]]]:
    """Each game's, and its lab's. A label usually names its game, and asking that one first saves imports."""
    for name in sorted(games.names(), key=lambda name: name not in label):
        yield games.spec(name).learners
        if name in games.GAMES and name in label and find_spec(lab := f"{games.package_of(name)}.lab"):
            yield getattr(import_module(lab), "LEARNERS", ())


def _known(path: Path, name: Any) -> GameSpec:
    """A file must never choose a program to run, so its game is ours, or one that the user has named."""
    if root := enclosing_course(Path.cwd()):
        load_games(root)
    if name not in games.names():
        advice = "For a game of your own, first call `coursekit.make` on its file."
        raise InputError(f"{path}: {unknown('game', name, games.names())} {advice}")
    return games.spec(name)


def _replayed(path: Path) -> Match:
    record = Record.load(path)
    spec = _known(path, record.game)
    try:
        game = spec.game(record.map)
        (end,) = deque(record.states(game), maxlen=1)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    return Match(
        game, record, end, game.scores(end), game.winner(end), game.is_over(end), (), title=path.name
    )
