"""What lesson 04 says about its experiments, its agent and its challenge is true."""

import pytest

import coursekit
from coursekit.games.bomberman import forecast, risks_ahead
from coursekit.games.bomberman.threats import safest_walk
from coursekit.grading.tournament.rehearsal import rehearse
from tests.exercises.answers_04 import LAZY
from tests.support import COURSE, answer_source, from_lesson, mark_source, run_source

CHOPPERS, DEATHS = "Choppers per 100 ticks", "Deaths per 100 ticks"


def intervals(comparison, measure):
    return {name: row[measure] for name, row in comparison.table.items()}


def overlap(one, other):
    return one.low < other.high and other.low < one.high


@pytest.mark.slow
def test_six_games_rank_the_champion_but_not_the_article():
    choppers = intervals(from_lesson("04", "results"), CHOPPERS)
    assert choppers["champion"].low > max(choppers["random"].high, choppers["article"].high)
    assert overlap(choppers["article"], choppers["random"])


@pytest.mark.slow
def test_the_agent_dies_less_than_the_article_and_only_more_games_rank_it_below_the_champion():
    ladder = from_lesson("04", "ladder")
    deaths, few = intervals(ladder, DEATHS), intervals(ladder, CHOPPERS)
    many = intervals(from_lesson("04", "final"), CHOPPERS)
    assert deaths["yours"].high < deaths["article"].low
    assert overlap(few["yours"], few["champion"]) and many["yours"].high < many["champion"].low
    narrow, wide = (sum(of[name].high - of[name].low for name in many) for of in (many, few))
    assert 0.35 < narrow / wide < 0.65


@pytest.mark.full
def test_the_agent_that_stands_in_plays_as_the_solution_does_with_the_same_pieces():
    pieces = COURSE.lesson("04").exercises["bomberman_agent"].uses
    solution = run_source(answer_source("bomberman_agent"), **pieces)["bomberman_agent"]
    stand_in, arena = from_lesson("04", "my_agent", "arena")
    games = (coursekit.play("bomberman", one, "random", map=arena, ticks=100) for one in (solution, stand_in))
    assert len({tuple(game.record.actions) for game in games}) == 1


@pytest.mark.full
def test_the_agent_beats_random_under_the_tournaments_rules(capsys):
    assert not rehearse("bomberman", from_lesson("04", "bomberman_agent"), against="random").forfeited
    assert "won 2" in capsys.readouterr().out


def test_the_forecast_fades():
    town, headings = from_lesson("04", "town", "town_headings")
    chances = forecast(town, headings, 12)
    assert 0.45 < max(chances[5].values()) < 0.55 and max(chances[12].values()) < 0.2


def test_the_safest_walk_begins_towards_a_chopper():
    pincer, chances = from_lesson("04", "pincer", "chances")
    assert safest_walk(pincer, pincer.hero, risks_ahead(pincer, chances))[1][:3] == [(4, 3), (3, 3), (3, 4)]


@pytest.mark.slow
def test_caution_saves_lives_and_shows_no_loss_of_choppers():
    caution = from_lesson("04", "caution")
    reckless, *_, careful = caution.table.values()
    assert careful[DEATHS].mean > 0 and careful[DEATHS].high < reckless[DEATHS].low / 2
    assert careful[CHOPPERS].mean > reckless[CHOPPERS].mean and overlap(careful[CHOPPERS], reckless[CHOPPERS])


@pytest.mark.full
def test_the_score_to_beat_is_the_solutions():
    score = mark_source("make_agent", answer_source("make_agent")).results[0].credit.climb.score
    assert f"**{score}**" in COURSE.lesson("04").file("solutions").read_text(encoding="utf-8")


@pytest.mark.full
@pytest.mark.parametrize("source", LAZY, ids=range(len(LAZY)))
@pytest.mark.slow
def test_a_lazy_agent_earns_at_most_one_point(source):
    mark = mark_source("make_agent", source)
    assert mark.results[0].credit and mark.score <= 1 and not mark.mistakes
