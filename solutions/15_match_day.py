# %% [markdown]
# # 15 · Ratings and confidence intervals
#
# *Match day*
#
# So far your agents have faced checks, which tell you what went wrong and let you try again. Today they
# face a tournament, which does neither. One exception loses the game, and luck can put a weak player at
# the top of the table.
#
# So you have two jobs. **Find out which of your agents is really the best, and make sure that it always
# has a legal move.**
#
# *About 90 minutes. You need lessons 5 and 9, and lesson 13 for one example.*

# %%
import math
import statistics
from itertools import combinations
from random import Random

import coursekit
from coursekit.grading.tournament.rehearsal import rehearse
from coursekit.views import charts

check = coursekit.lesson("15")

# %% [markdown]
# Here is our strongest football agent, against a weaker one.

# %%
coursekit.play(
    "football",
    "champion",
    "careful",
    seed=3,
    title="The champion (blue) against careful",
)

# %% [markdown]
# Notice that one game was enough to convince you. It should not have been.
#
# ## How much of a table is luck?
#
# ### Predict
#
# Twenty students hand in the very same agent, so each has an even chance in every game. Each plays
# each of the others once. What share of its games does the league's winner win? Give a percentage,
# as a number from 0 to 100.

# %%
top_of_the_table = 71  # SOLUTION
check("top_of_the_table", top_of_the_table)


# %% tags=["spoiler"]
def season(rng, teams=20):
    wins = [0] * teams
    for pair in combinations(range(teams), 2):
        wins[rng.choice(pair)] += 1
    return [100 * won / (teams - 1) for won in wins]


rng = Random(0)
seasons = [(season(rng), season(rng)) for _ in range(200)]
shares = {
    "the winner": [max(this) for this, _ in seasons],
    "the same team, next season": [
        then[this.index(max(this))] for this, then in seasons
    ],
}
charts.compare({"Games won, %, in 200 leagues": shares})

# %% [markdown]
# Notice that the winner *always* looks special, and is ordinary again a season later. This is the
# **winner's curse**, and it is not only about leagues. Try twenty settings of your own agent, keep the
# best, and you have held exactly this competition. Its score is too high, so measure it again on new games.
#
# ## Ratings
#
# A class of 300 would need 44,850 pairings to play everyone, so a real tournament plays only a few
# rounds, and pairs players of similar strength. That spoils the table in a new way. Here are four players,
# of whom each meets only its neighbours. The twins are both our `noisy`, which heads for the goal
# but sometimes moves at random.

# %%
names = ["random", "twin A", "twin B", "careful"]
agents = ["random", "noisy", "noisy", "careful"]
schedule = {(0, 1): 200, (1, 2): 100, (2, 3): 200}


def meeting(a, b):
    """Their games, each as (winner, loser)."""
    results = coursekit.compare("football", agents[a], agents[b], games=schedule[a, b])
    wins = results.samples[f"Won against {agents[b]}"][agents[a]]
    return [(a, b) if won else (b, a) for won in wins]


games = [game for a, b in schedule for game in meeting(a, b)]
for i, name in enumerate(names):
    share = sum(winner == i for winner, _ in games) / sum(i in game for game in games)
    print(f"{name:8} won {share:.0%}")

# %% [markdown]
# The twins are the very same program. But one spent its season
# beating `random`, and the other losing to `careful`. We need a number that takes the opponents into account.
#
# Suppose that A beats B at odds of 3 to 1, and B beats C at 3 to 1. A fair guess for A against C is 9
# to 1: odds *multiply* along a chain. Things that multiply are easier on a scale where they add. So give
# each player a **rating**, and let every 400 points of difference multiply the odds by ten. This is
# the scale that Arpad Elo made for chess.
#
# Odds of $x$ to 1 mean winning $x$ games in every $x + 1$.
#
# ### Exercise 1: the expected share
# *Warm-up, about 5 minutes.*
#
# Return the share of games, from 0 to 1, that a player with `rating` should win against one with `other`.
#
# <!-- hints: expected_share -->


# %%
def expected_share(rating, other):
    """How often the first should beat the second."""
    # BEGIN SOLUTION
    odds = 10 ** ((rating - other) / 400)
    return odds / (odds + 1)
    # END SOLUTION


# %% [markdown] explains="expected_share"
# Only the difference matters, so adding 1,000 to everybody changes nothing. That is why ratings from
# two separate leagues cannot be compared, unless some players are in both.

# %%
check("expected_share", expected_share)

# %% [markdown]
# Now go the other way, from results to ratings. With good ratings, each player has won just as many
# games as the ratings expect. A result minus its expected share is a **residual**, or *surprise*.
#
# A win that was expected 0.8 of the time is a surprise of +0.2 for the winner, and −0.2 for the loser.
# If a player's surprises add up to more than 0, it is better than we thought, so move it up. That
# changes what everyone else should expect, so repeat.
#
# ### Exercise 2: fitting ratings
# *The main exercise, about 20 minutes.*
#
# Players are numbered from 0, and each game is `(winner, loser)`. Start everyone at 1500. In each of 300
# rounds, add up every player's surprises over all the games, and then move each rating by 300 times that
# player's *mean* surprise, over its own games. A player with no games stays where it is. Return the list
# of ratings, each to within 1 point.
#
# <!-- hints: fit_ratings -->


# %%
def fit_ratings(players, games):
    """A rating for each of this many players."""
    # BEGIN SOLUTION
    ratings = [1500] * players
    for _ in range(300):
        surprise, played = [0] * players, [0] * players
        for winner, loser in games:
            unexpected = 1 - expected_share(ratings[winner], ratings[loser])
            surprise[winner] += unexpected
            surprise[loser] -= unexpected
            played[winner] += 1
            played[loser] += 1
        for i in range(players):
            if played[i]:
                ratings[i] += 300 * surprise[i] / played[i]
    return ratings
    # END SOLUTION


# %% [markdown] explains="fit_ratings"
# This is gradient descent once more, with a rating for a weight and the surprise for its slope. Chess
# moves the ratings once after each game, since people improve. Programs do not, so we can use all the
# games at once, and their order makes no difference. Statisticians call it the Bradley–Terry model.

# %%
check("fit_ratings", fit_ratings)

# %%
for name, rating in zip(names, check.mine("fit_ratings")(4, games), strict=True):
    print(f"{name:8} {rating:.0f}")

# %% [markdown]
# Now the twins are close, and `careful` is well above both. But do not trust the figure for `random`. It
# almost never won, so one more win would move it a long way. A player with no wins at all falls further in
# every round. The real tournament prevents that by pulling every rating a little towards the average.
#
# ## How sure is a mean?
#
# You change one number in your agent, and the score goes up. Is that real? Here are two racing drivers.
# The new one asks for just 1% more speed.

# %%
from coursekit.games.racing import safe_speed, seek


def mean_speeds(boldness, tracks):
    def driver(seen):
        return seek(seen), boldness * safe_speed(seen)

    laps = (f"seed={seed} length=700 laps=1" for seed in tracks)
    return [coursekit.play("racing", driver, map=lap).scores[0] for lap in laps]


old, new = mean_speeds(1.0, range(12)), mean_speeds(1.01, range(12))
charts.compare({"Mean speed on twelve tracks, m/s": {"old": old, "new": new}})

# %% [markdown]
# Notice that the dots are spread many times more widely than the bars differ. Twelve other tracks would
# give other means. How different would they be?
#
# One score has a **standard deviation** $\sigma$, its typical distance from the true mean, and a
# **variance** $\sigma^2$. For independent scores, variances add. So a sum of $n$ scores has variance
# $n\sigma^2$, and standard deviation $\sigma\sqrt{n}$. The mean is that sum divided by $n$, so its standard
# deviation is
#
# $$\frac{\sigma\sqrt{n}}{n} = \frac{\sigma}{\sqrt{n}}$$
#
# This is the **standard error** of the mean. To halve it, you need four times as many games.
#
# A mean of many scores has nearly a normal distribution, even if one score has not. That is the central
# limit theorem. A normal value is within 1.96 standard deviations of its centre 95% of the time.
# So the range
#
# $$\text{mean} \pm 1.96 \times \text{standard error}$$
#
# contains the true mean in 95% of experiments. It is the 95% **confidence interval**, and the part after ±
# is its **margin**. We do not know $\sigma$, so we use the standard deviation of our own scores. Let us test
# all that with a die, whose true mean is 3.5.


# %%
def experiment(rolls, rng):
    """The mean of some rolls, and its standard error."""
    scores = rng.choices(range(1, 7), k=rolls)
    return statistics.fmean(scores), statistics.stdev(scores) / math.sqrt(rolls)


dice = Random(1)
print("rolls   spread of the means   standard error   intervals that contain 3.5")
for rolls in (5, 20, 80):
    trials = [experiment(rolls, dice) for _ in range(2000)]
    spread = statistics.stdev(mean for mean, _ in trials)
    typical = statistics.fmean(error for _, error in trials)
    right = statistics.fmean(abs(mean - 3.5) <= 1.96 * error for mean, error in trials)
    print(f"{rolls:5} {spread:21.2f} {typical:16.2f} {right:28.0%}")

# %% [markdown]
# Notice that the standard error, from *one* experiment, predicts the spread of the means of many. With
# only five rolls the interval is too narrow, because five scores say little about $\sigma$. Student's *t*
# distribution corrects that with a number larger than 1.96, and `coursekit.compare` uses it for scores.
#
# The two drivers' confidence intervals overlap almost completely. But nearly all of that spread belongs
# to the *tracks*, and both drivers had the same ones. Subtract first, track by track, and whatever they
# share cancels. This is a **paired comparison**.
#
# ### Exercise 3: a paired comparison
# *About 10 minutes.*
#
# `new` and `old` are lists, and `new[i]` and `old[i]` are scores on the same level. A gain is the new score
# minus the old. Return a pair: the mean gain, and the margin of its 95% confidence interval, which is 1.96
# standard errors. Take the standard deviation from `statistics.stdev`, which divides by $n - 1$.
#
# <!-- hints: improvement -->


# %%
def improvement(new, old):
    """The mean gain, and the margin of its 95% confidence interval."""
    # BEGIN SOLUTION
    gains = [after - before for after, before in zip(new, old, strict=True)]
    standard_error = statistics.stdev(gains) / math.sqrt(len(gains))
    return statistics.fmean(gains), 1.96 * standard_error
    # END SOLUTION


# %% [markdown] explains="improvement"
# The mean of the differences is the difference of the means, so pairing does not move the answer. It
# only shrinks the standard error. This is why every comparison in the course has used fixed seeds, and
# why the tournament plays each opening from both sides.

# %%
check("improvement", improvement)

# %%
my_improvement, elsewhere = check.mine("improvement"), mean_speeds(1.01, range(12, 24))
print("On other tracks:    {:+.2f} ± {:.2f}".format(*my_improvement(elsewhere, old)))
print("On the same tracks: {:+.2f} ± {:.2f}".format(*my_improvement(new, old)))

# %% [markdown]
# Those are the same two drivers, and the same amount of driving. The first confidence interval contains
# 0, so it cannot say who is faster. The second does not: the gain is small, but real.
#
# ## Never forfeit
#
# Here are the tournament's rules. Your agent gets one observation at a time, and can see nothing else.
# It **forfeits** a game if it raises an exception, makes an illegal move, or goes over its **budget**
# for one decision. In football the budget is a number of calls of `after`, `can_score` and `reach`.
# (`play` calls `after` for each segment, and `shot` calls `reach` once.) Calls are counted, and not
# seconds, so your laptop is as good as anyone's. A loop that never ends is stopped too.
#
# `rehearse` applies the same rules here. Here is `striker`, which looks two segments ahead.


# %%
def progress(state, me):
    """How far up the pitch the ball is, for this player."""
    return state.ball[1] if me == 1 else -state.ball[1]


def striker(state):
    def promise(move):
        then = state.after(move)
        return max(progress(then.after(reply), state.player) for reply in then.moves)

    return max(state.moves, key=promise)


played = rehearse("football", striker, against=["random"], games=20)

# %% [markdown]
# It cannot even beat `random`. As soon as any move would end the game, there are no replies to take the
# `max` of. So it raises an exception just when it could score.
#
# You should fix a bug like that. But there will be another that you have not found, so protect yourself
# too. In lesson 9 an **anytime** agent could `yield` better and better answers, and the last one counted.
# That holds here: one that has yielded does not forfeit when it is stopped. So begin by yielding
# *something*.
#
# ### Exercise 4: always have an answer
# *About 10 minutes.*
#
# Write a generator. First yield `legal[0]`, before you call `think`. Then go through `think()`, which yields
# actions, and pass each one on as soon as it comes, if it is in `legal`. If calling `think` or going through
# it raises an `Exception`, stop, and yield nothing more. Catch only `Exception`: an interrupt, such as
# `KeyboardInterrupt`, must get through.
#
# <!-- hints: safely -->


# %%
def safely(think, legal):
    """Yields only legal actions, at least one, and never fails."""
    # BEGIN SOLUTION
    yield legal[0]
    try:
        for action in think():
            if action in legal:
                yield action
    except Exception:
        return
    # END SOLUTION


# %% [markdown] explains="safely"
# The order matters. An answer is safe only once it has been yielded, so nothing that might fail, or
# take long, may come before the first one. And keep this for the tournament. While you are developing, it
# hides exactly the errors that you need to see.

# %%
check("safely", safely)

# %%
my_safely = check.mine("safely")


def insured(state):
    def think():
        if state.can_score:
            yield int(state.shot()[0])
        else:
            yield striker(state)

    return my_safely(think, state.moves)


played = rehearse("football", insured, against=["random", "careful"], games=20)

# %% [markdown]
# No forfeits now, and the bug is still in there. That is enough to beat `random`. To beat `careful`
# you will have to play well.
#
# ## What you have built
#
# | Before you believe it, or send it | Because |
# |---|---|
# | Measure your favourite again on new games | The best of many was partly lucky |
# | Ask whom it beat | A share of wins depends on the schedule |
# | Give a confidence interval | A mean is uncertain by about two standard errors |
# | Compare on the same levels | Shared luck cancels, so the standard error shrinks |
# | Yield something at once | A forfeit loses to anybody |
#
# ## Challenge: your entry
# *Start it now, for 20 minutes, and improve it as homework.*
#
# Write `football_agent`. It is given a state, and returns or yields one of `state.moves`. It plays both
# colours. `state.ball` is `(x, y)`: player 0 attacks towards low `y`, and player 1 towards high `y`.
# Our check is a qualifier: fifty games against `careful`, with only **2,000 calls** for each decision.
# A forfeit is a loss. There is a point each for **30**, **40** and **46** wins, and our solution wins
# about **49**. The library's compiled searches make no calls, so the qualifier does not allow them. An
# agent that uses all its calls can take a minute or two to check.
#
# In a class we also play unseen games, and you keep a point if your score there is within **6** of its
# target.
#
# The tournament itself allows 15,000 calls, so an agent that yields better answers until it is
# stopped will do well in both. Try `rehearse("football", football_agent)` to meet four of our named agents,
# and add `against=["careful"], work=2000` to practise the qualifier. Leave `safely` out until the end,
# because it turns a typing mistake into a weak player.
#
# <!-- hints: football_agent -->


# %%
def football_agent(state):
    """Your entry. A state has moves, after(move), player, winner, ball, can_score and more."""

    # BEGIN SOLUTION
    def ends():
        """Places where this turn can end safely, each with the first move towards it."""
        waiting, reached = [(move, state.after(move)) for move in state.moves], set()
        for first, then in waiting:
            if then.moves and then.player != state.player and not then.can_score:
                yield first, then
            elif (
                then.moves and then.player == state.player and then.ball not in reached
            ):
                reached.add(then.ball)
                waiting += [(first, then.after(move)) for move in then.moves]

    def think():
        if state.can_score:
            yield int(state.shot()[0])
            return
        way = 1 if state.player == 1 else -1
        options = sorted(ends(), key=lambda option: -way * option[1].ball[1])
        yield options[0][0]
        best = -math.inf
        for first, then in options:  # how far back could the reply take the ball?
            worst = min(way * y for _, y in then.reach()) + way * then.ball[1] / 10
            if worst > best:
                best = worst
                yield first

    return safely(think, state.moves)
    # END SOLUTION


# %% [markdown] explains="football_agent"
# With so few calls it cannot search deeply, so it searches the right thing: whole turns, visiting each
# bounce only once. `can_score` and `reach` do a great deal of work for one call each. It yields the greedy
# choice first, and only then spends what is left on the opponent's reply. If every turn is unsafe,
# `options[0]` fails, and `safely` has already yielded a legal move.

# %%
check("football_agent", football_agent)

# %% [markdown]
# Is it better than `insured`? Both play the same openings, so this is a paired comparison, in which a win
# scores 1 and a loss 0. If the confidence interval contains 0, these games cannot tell.

# %%
entries = {"entry": check.mine("football_agent"), "insured": insured}
trial = coursekit.compare("football", entries, against="careful", games=30)
scores = trial.samples["Won against careful"]
gain, margin = my_improvement(scores["entry"], scores["insured"])
print(f"Its share of wins is higher by {gain:.2f} ± {margin:.2f}")

# %% [markdown]
# ## Entering your other agents
#
# You have already built an agent for every game. To enter one, hand in **that lesson's notebook**, as it is.
#
# | Game | Lesson | Agent | Calls for each decision |
# |---|--:|---|--:|
# | `"bomberman"` | 4 | `bomberman_agent` | 20,000 |
# | `"football"` | 5 | `football_searcher` | 15,000 |
# | `"football"` | 7 | `football_learner` | 15,000 |
# | `"football"` | 15 | `football_agent` | 15,000 |
# | `"pacman"` | 9 | `pacman_agent`, `ghosts_agent` | 5,000 |
# | `"mario"` | 11 | `mario_agent` | 5,000 |
# | `"racing"` | 13 | `racing_agent` | 2,000 |
#
# Try it first in its own notebook, as in `rehearse("racing", racing_agent)`, with the import from the top
# of this one. Then save, and run `coursekit submit notebooks/13_steering.ipynb`, or whichever notebook it
# is. Add `--include` for each file of weights.
#
# In the tournament you may build on any part of the library, or load a file that you have trained, but you
# may not enter one of our named agents. For memory or chance, put `@coursekit.PerGame` on a function
# `(rng, budget)` that returns the agent.
#
# A tournament entry can even be written in another language. Hand in the program, with a Python file
# that says `football_agent = coursekit.Program("node bot.js")`. The manual's page "Outside programs" says
# what your program will read, and what it must write.
#
# With no class to join, submit a few versions to one folder, with `--out folder/first.zip` and so on. Then
# run `coursekit tournament folder --game football --out results`. Beside each rating is its margin. Where
# two confidence intervals overlap, do not be sure of the order.
#
# You began by steering one agent around a garden. Since then you have searched, planned, played against an
# opponent, and taught machines by reward, by evolution and by example. Our champions are built on these
# same ideas, and the manual has a page on how each one works. Try to beat one.

# %%
check.progress()

# %% [markdown]
# ## Further reading
#
# - Wasserman, *All of Statistics*, chapter 5 for the central limit theorem, and chapter 6 for standard
#   errors and confidence intervals.
# - Goodfellow, Bengio and Courville, *Deep Learning*, chapter 5, for the standard error as a way to
#   compare algorithms.
# - Bradley and Terry, "Rank analysis of incomplete block designs", *Biometrika*, 1952, for the model
#   behind `fit_ratings`.
#
# Next: [Markov decision processes](16_mdps.ipynb), the first of six lessons on chance, deep learning
# and inference.
