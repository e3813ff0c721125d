"""Holding a class's tournament. See docs/tournaments.md."""

import contextlib
import hashlib
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice
from pathlib import Path
from random import Random

from tqdm import tqdm

from coursekit import games as registry
from coursekit.arena.maps import load_game, map_files
from coursekit.classroom.seed import private_seed
from coursekit.classroom.sheets import write_table
from coursekit.classroom.students import gather
from coursekit.classroom.tournament import page, pairing, ratings
from coursekit.classroom.tournament.aliases import disguised, remembered_aliases
from coursekit.classroom.tournament.entries import LESSON_NAME, Entrant, admit, yardsticks
from coursekit.classroom.tournament.fixtures import lessons_for, play_fixture
from coursekit.classroom.tournament.ratings import Standing
from coursekit.classroom.tournament.reveal import reveal_page
from coursekit.core import manifest, own_games, parallel
from coursekit.core.chance import derive_seed
from coursekit.core.errors import InputError
from coursekit.core.files import load_versioned, save_versioned, write_text
from coursekit.core.record import Record, actions_from_json
from coursekit.core.spec import Contest, GameSpec
from coursekit.course.folder import Course
from coursekit.grading.bundles import Bundle
from coursekit.grading.isolation import Isolation
from coursekit.grading.process import CannotStart
from coursekit.grading.tournament.referee import Played, draw_setups, new_game
from coursekit.views.replay import Replay

Fixture = tuple[int, ...]  # one entrant or two, by number

VERSION, ROUNDS, MAX_ENTRANTS = 1, 10, 1000
REPLAYS, MAX_FRAMES = 4, 900


@dataclass(frozen=True)
class Report:
    entrants: list[Entrant]
    standings: list[Standing]
    refused: dict[str, str]  # student: why
    fixtures: int
    played: int  # by this run; the others were stored


def hold_tournament(
    submissions: str | Path,
    game: str,
    out: str | Path,
    *,
    course: Course | None = None,
    entry: Sequence[str] = (),
    maps: str | Path | None = None,
    games: int | None = None,
    rounds: int = ROUNDS,
    work: int | None = None,
    lines: int | None = None,
    aliases: str | Path | None = None,
    anonymous: bool | None = None,
    seed: int | None = None,
    trust: bool = False,
    jobs: int = -1,
) -> Report:
    """Play the agents in a folder or a zip of submissions, and write the results to the folder `out`."""
    source, out = Path(submissions).resolve(), Path(out).resolve()
    spec = _spec(game, course)
    contest = _terms(_with_roles(spec, entry), Path(maps) if maps else None, games, work, lines)
    handed_in, _ = gather(source, out, LESSON_NAME)
    if len(handed_in) > MAX_ENTRANTS:
        raise InputError(f"{source}: a tournament takes at most {MAX_ENTRANTS:,} entrants.")
    entrants, refused = yardsticks(contest), {}
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as unpacked:
        for number, submission in enumerate(handed_in):
            try:
                entrants.append(admit(submission, contest, Path(unpacked, str(number))))
            except InputError as error:
                refused[submission.student] = str(error)
        if len(refused) == len(handed_in):
            student, why = next(iter(refused.items()))
            raise InputError(f"{source}: there is no entry for {contest.game}. {student}: {why}")
        hidden = (source, out, *([Path(maps).resolve()] if maps else []), *([course.root] if course else []))
        isolation = Isolation("none" if trust else "sandbox", hidden)
        secret = private_seed(out, f"the {contest.game} tournament", seed)
        shown = disguised(
            entrants, remembered_aliases(out, Path(aliases) if aliases else None, anonymous), secret
        )
        lessons = lessons_for(contest.game)
        season = Season(contest, entrants, lessons, secret, out / "private" / "games", isolation, jobs)
        try:
            season.run(rounds)
        except CannotStart as error:
            raise InputError(f"A sandbox would not start ({error}). Run this again to resume.") from error
    standings = ratings.standings(contest, len(entrants), season.results)
    _write_tables(season, standings, shown, refused, out)
    _write_pages(season, standings, shown, out)
    return Report(entrants, standings, refused, len(season.results), season.played)


def _spec(game: str, course: Course | None) -> GameSpec:
    with contextlib.chdir(course.root) if course and not game.endswith(".py") else contextlib.nullcontext():
        spec = registry.spec(game)
    if len(spec.terms.roles) > 2:
        raise InputError(f"A tournament is for games of one or two players, and {spec.name} has more.")
    if spec.name not in registry.GAMES and not own_games.file_of(spec):
        raise InputError(f"{spec.name} must be in a file of its own, so that a sandbox can load it.")
    return spec


def _with_roles(spec: GameSpec, entry: Sequence[str]) -> Contest:
    """The contest, with the names under which entries define their agents."""
    contest, sides = spec.terms, list(dict.fromkeys(spec.terms.roles))
    entry = entry or (() if spec.contest.roles else _agent_exercises(spec, len(sides))) or sides
    if len(entry) != len(sides) or not all(map(str.isidentifier, entry)):
        raise InputError(f"Give one name for each side, in place of {' and '.join(sides)}.")
    roles = tuple(entry[sides.index(role)] for role in contest.roles)
    return replace(contest, roles=roles, aliases=contest.aliases if roles == contest.roles else ())


def _agent_exercises(spec: GameSpec, count: int) -> list[str]:
    """The answers named `…_agent` in the last lesson that imports the game, if there is one for each side."""
    file = own_games.file_of(spec)
    root = file and manifest.enclosing_course(file.parent)
    for lesson in reversed(Course(root).lessons if root else []):
        if file in manifest.imported_by(lesson.file("exercises")):
            names = [name for name in lesson.exercises if name.endswith("_agent")]
            if len(names) == count:
                return names
    return []


def _terms(
    contest: Contest, maps: Path | None, games: int | None, work: int | None, lines: int | None
) -> Contest:
    if maps:
        loaded = [load_game(contest.game, file) for file in (map_files(maps) if maps.is_dir() else [maps])]
        if any(len(new_game(contest, game.map).players) != len(contest.roles) for game in loaded):
            raise InputError(f"{maps}: this contest needs maps for {len(contest.roles)} at a time.")
        every_map = max(contest.games, len(loaded) * len(contest.roles))
        contest = replace(contest, maps=tuple(game.map for game in loaded), games=every_map)
    contest = contest.adjusted(games, work, lines)
    if contest.games < 2 or contest.games % len(contest.roles):
        raise InputError("There must be at least 2 games, and for a pair an even number, to change seats.")
    return contest


@dataclass
class Season:
    """Each fixture is stored as it ends, under a hash of all that it depends on. So a rerun resumes."""

    contest: Contest
    entrants: list[Entrant]
    lessons: Bundle  # whose pieces an entry may fetch
    seed: int
    folder: Path
    isolation: Isolation
    jobs: int
    results: dict[Fixture, list[Played]] = field(default_factory=dict)  # without their actions
    rounds: list[list[pairing.Pair]] = field(default_factory=list)
    played: int = 0

    def run(self, rounds: int) -> None:
        count = len(self.entrants)
        if self.contest.points:
            self._play([(who,) for who in range(count)], "Levels")
        elif count - 1 <= rounds:
            self.rounds = pairing.round_robin(count)
            self._play(sorted(pair for pairs in self.rounds for pair in pairs), "Pairings")
        else:
            for number in range(rounds):
                form = ratings.shares(count, ratings.all_bouts(self.contest, self.results))
                pairs = pairing.swiss_round(
                    form, self.results, Random(derive_seed(self.seed, "round", number))
                )
                self.rounds.append(pairs)
                self._play(pairs, f"Round {number + 1} of {rounds}")

    def _play(self, fixtures: Sequence[Fixture], title: str) -> None:
        for fixture in fixtures:
            with contextlib.suppress(InputError, TypeError):  # a damaged one is played again
                self._keep(fixture, self.load(fixture))
        waiting = [fixture for fixture in fixtures if fixture not in self.results]
        finished = parallel.as_finished(map(self._task, waiting), self.jobs)
        for i, played in tqdm(finished, title, len(waiting), unit="fixture", mininterval=1):
            save_versioned(self._file(waiting[i]), "fixture", VERSION, {"games": list(map(vars, played))})
            self._keep(waiting[i], played)
            self.played += 1

    def _task(self, fixture: Fixture) -> parallel.Task[list[Played]]:
        entrants = [self.entrants[who].packed() for who in fixture]
        # Those who play alone all get the same levels. Each pair gets games of its own.
        seed = self.seed if len(fixture) == 1 else derive_seed(self.seed, *(e.name for e in entrants))
        setups = draw_setups(self.contest, seed)
        return partial(play_fixture, self.contest.plain(), entrants, setups, self.lessons, self.isolation)

    def _keep(self, fixture: Fixture, played: list[Played]) -> None:
        self.results[fixture] = [replace(game, actions=[], map="") for game in played]

    def load(self, fixture: Fixture) -> list[Played]:
        stored = load_versioned(self._file(fixture), "fixture", VERSION, games=list)
        return [Played(**game) for game in stored["games"]]

    def _file(self, fixture: Fixture) -> Path:
        own_game = [content for name, content in self.lessons if "/" not in name]
        terms = self.contest.plain(), own_game, self.seed, self.isolation.kind
        who = [(self.entrants[i].name, self.entrants[i].fingerprint) for i in fixture]
        digest = hashlib.sha256(ascii((parallel.library_digest(), terms, who)).encode()).hexdigest()
        return self.folder / f"{digest[:24]}.json"


def _write_tables(
    season: Season,
    standings: list[Standing],
    shown: list[Entrant],
    refused: dict[str, str],
    out: Path,
) -> None:
    """These are the instructor's, so they have the real names."""
    entrants, rows = season.entrants, []
    for place, row in enumerate(standings, start=1):
        entrant, figures = (
            entrants[row.who],
            (row.rating, row.margin, row.games, round(row.won, 3), row.forfeits),
        )
        rows.append((place, entrant.name, *figures, entrant.id, shown[row.who].name))
    header = "place", "name", "rating", "margin", "games", "won", "forfeits", "id", "alias"
    write_table(out / "standings.csv", [header, *rows])
    problems = [(student, "not entered", "", why) for student, why in refused.items()]
    for fixture, played in sorted(season.results.items()):
        for game in played:
            if game.forfeit is not None:
                names = [entrants[fixture[who]].name for who in game.seats]
                problems.append((names.pop(game.forfeit), game.kind, "".join(names), game.reason))
    write_table(out / "problems.csv", [("name", "problem", "against", "detail"), *sorted(problems)])


def _write_pages(season: Season, standings: list[Standing], shown: list[Entrant], out: Path) -> None:
    contest, results = season.contest, season.results
    leaders = [row.who for row in page.featured(shown, standings)]
    meetings = ratings.head_to_head(contest, len(shown), results, leaders)
    replays = list(islice(_replays(season, standings, shown), REPLAYS))
    write_text(out / "tournament.html", page.results_page(contest, shown, standings, meetings, replays))
    write_text(out / "reveal.html", reveal_page(contest, shown, standings, results, season.rounds))


def _replays(season: Season, standings: Sequence[Standing], shown: Sequence[Entrant]) -> Iterator[Replay]:
    """A game from each of the best fixtures, with those between students first."""
    places = {row.who: place for place, row in enumerate(standings)}
    ours = {
        fixture: sum(bool(season.entrants[who].yardstick) for who in fixture) for fixture in season.results
    }
    ranked = sorted((ours[fixture], sum(map(places.__getitem__, fixture)), fixture) for fixture in ours)
    for fixture in (fixture for count, _, fixture in ranked if count < len(fixture)):
        for played in islice((game for game in season.load(fixture) if game.forfeit is None), 1):
            game = new_game(season.contest, played.map)
            record = Record(game.name, game.map, played.seed, actions_from_json(played.actions))
            states = list(record.states(game))
            stride = 1 + len(states) // MAX_FRAMES
            scenes = [game.scene(state) for state in (*states[:-1:stride], states[-1])]
            names = [shown[fixture[who]].name for who in played.seats]
            seated = (f"{name} as {seat}" for name, seat in zip(names, game.players, strict=True))
            title = " against ".join(seated) if len(names) > 1 else names[0]
            yield Replay(scenes, title, per_second=game.ticks_per_second / stride, poster=len(scenes) // 2)
