"""What the learners with networks share: a loop that the user may replace, and whole rounds."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import dataclass
from functools import cache
from typing import Any, ClassVar, Self

from threadpoolctl import ThreadpoolController

from coursekit.core import learner
from coursekit.core.chance import derive_seed
from coursekit.core.errors import InputError
from coursekit.core.game import Game
from coursekit.core.learner import Figures, Learner, setting, uninterrupted
from coursekit.core.spec import GameSpec

MAX_MAPS = 1000  # in a file


@dataclass(frozen=True)
class Settings(learner.Settings):
    map: Game | None = setting("The map to learn on.")  # type: ignore[type-arg]  # noqa: RUF009
    loop: Any = None  # a function, in place of the library's round


class NetworkLearner(Learner):
    """A round changes a copy of `parts`, which replaces them only if it is finished."""

    kind, save_seconds = "network", 5
    field_types: ClassVar = {"game": str, "maps": list, "done": int, "parts": dict}
    spec: ClassVar[GameSpec]
    called: ClassVar[str]  # with its article
    usual_loop: ClassVar[Callable[..., None]]

    parts: dict[str, Any]
    loop: Any = None

    def __init__(self, maps: Sequence[str], seed: int = 0) -> None:
        self.maps, self.experience = list(maps), 0
        self.parts = self.new_parts(seed)

    @abstractmethod
    def new_parts(self, seed: int) -> dict[str, Any]:
        """Its networks and its memory, by name. An unsuitable game is refused here."""

    @abstractmethod
    def practise(self, loop: Callable[..., None], parts: dict[str, Any], seed: int) -> tuple[int, Figures]:
        """Run one round on these parts. Gives how many units that was, and its measures."""

    @abstractmethod
    def packed_parts(self) -> dict[str, Any]: ...

    @abstractmethod
    def unpack_parts(self, packed: dict[str, Any]) -> None: ...

    @classmethod
    def new(cls, name: str, settings: Any) -> Self:
        maps = [settings.map.map] if settings.map else cls.spec.drill.maps or [cls.spec.game().map]
        (made := cls(maps, derive_seed(settings.seed, "network"))).adopt(settings)
        return made

    @property
    def done(self) -> int:
        return self.experience

    @property
    def description(self) -> str:
        return f"{self.called} learner"

    @property
    def pieces(self) -> tuple[Any, ...]:
        return (self.loop,) if self.loop else ()

    def adopt(self, settings: Any) -> bool:
        if not (settings.loop is None or callable(settings.loop)):
            raise InputError(f"`loop` must be a function, not {settings.loop!r:.60}.")
        is_new, self.loop = bool(settings.loop and not self.loop), settings.loop or self.loop
        return is_new

    def prepare(self, settings: Any) -> int:
        if settings.map and [settings.map.map] != [self.spec.game(text).map for text in self.maps[:2]]:
            raise InputError("This learner has practised on another map. Leave `map` out, or make a new one.")
        return int(getattr(settings, self.unit))

    def round(self, settings: Any, left: int, jobs: int) -> Figures:
        parts, seed = deepcopy(self.parts), derive_seed(settings.seed, "round", self.done)
        with _blas().limit(limits=1):  # threads would add up in an order of their own, and are slower here
            units, figures = self.practise(self.loop or type(self).usual_loop, parts, seed)
        if not units:
            raise InputError("The loop played nothing, so training would never end.")
        with uninterrupted():
            self.parts, self.experience = parts, self.experience + units
        return figures

    def take_on(self, other: Self) -> None:
        self.maps, self.parts, self.experience = other.maps, other.parts, other.experience

    def stored(self) -> dict[str, Any]:
        label = {"learner": self.name, "game": self.game, "maps": self.maps, "done": self.done}
        return label | {"parts": self.packed_parts()}

    @classmethod
    def restored(cls, fields: dict[str, Any]) -> Self:
        if fields["game"] != cls.game:
            raise ValueError(f"it is for {fields['game']:.40}, and not {cls.game}")
        if not (0 < len(fields["maps"]) <= MAX_MAPS and all(isinstance(one, str) for one in fields["maps"])):
            raise ValueError("its maps are not a list of texts")
        found = cls(fields["maps"])
        found.experience = fields["done"]
        found.unpack_parts(fields["parts"])
        return found


_blas = cache(ThreadpoolController)  # finding the libraries takes longer than some rounds
