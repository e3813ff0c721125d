"""The games, by name. Each package has a `SPEC`, and is imported when it is first asked for."""

from functools import cache, lru_cache
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules
from typing import Any

from coursekit.core import manifest, own_games
from coursekit.core.errors import InputError, unknown
from coursekit.core.game import Game
from coursekit.core.spec import GameSpec

GAMES = ("bomberman", "boxes", "football", "gems", "hunt", "ice", "mario", "pacman", "racing")

GameLike = str | Path | Game[Any] | type[Game[Any]] | GameSpec


def spec(game: GameLike) -> GameSpec:
    """The description of a game that is given by name, by file, or as an object."""
    match game:
        case GameSpec():
            return own_games.register(game)
        case Game():
            return spec(type(game))
        case type() if issubclass(game, Game):
            return _of_class(game)
        case str() | Path() if str(game).lower().endswith(".py"):
            return _from_file(Path(game))
        case str() | Path():
            return _named(str(game))
    raise InputError(f"A game is a name, a Python file or a Game, not {game!r:.60}.")


def names() -> list[str]:
    """Ours, and those that have been loaded from files."""
    return list(dict.fromkeys([*GAMES, *own_games.LOADED]))


@cache
def package_of(name: str) -> str:
    """One of ours has a folder of its name. That lies inside another game's, if it uses that one's parts."""
    here = Path(__file__).parent
    folder = next(path.parent for depth in ("", "*/") for path in here.glob(f"{depth}{name}/__init__.py"))
    return ".".join([__name__, *folder.relative_to(here).parts])


def _of_class(game: type[Game[Any]]) -> GameSpec:
    """A variant of one of our games starts with that game's agents."""
    ours = _our_ancestor(game)
    return ours if ours and ours.name == game.name else own_games.of_class(game, ours.agents if ours else {})


@lru_cache(maxsize=64)
def _our_ancestor(game: type[Game[Any]]) -> GameSpec | None:
    parents = (base for base in game.__mro__ if base.__module__.startswith(f"{__name__}."))
    return next((_named(base.name) for base in parents if issubclass(base, Game)), None)


def _from_file(file: Path) -> GameSpec:
    found = own_games.from_file(file)
    if found.name in GAMES:
        raise InputError(f"{file}: coursekit has a game called {found.name}. Give the class another `name`.")
    return found


def _named(name: str) -> GameSpec:
    if name.lower() in GAMES:
        found: GameSpec = import_module(package_of(name.lower())).SPEC
        return found
    if not own_games.find(name) and (root := manifest.enclosing_course(Path.cwd())):
        manifest.load_games(root)
        if not own_games.find(name) and name.isidentifier() and (root / f"{name}.py").is_file():
            return _from_file(root / f"{name}.py")
    if own := own_games.find(name):
        return own
    raise unknown("game", name, names())


def warm_up() -> None:
    """Compile every kernel into the cache."""
    for package in iter_modules(__path__, f"{__name__}."):
        getattr(import_module(package.name), "warm_up", list)()
