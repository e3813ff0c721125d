# %% [markdown]
# # 7 · Generalisation and features
#
# *What a learner should forget*
#
# In Borges's story "Funes the Memorious", a man remembers everything. It bothers him that a dog seen
# from the side has the same name as that dog seen from the front a minute later. He is, says the
# narrator, not very good at thinking, because to think is to ignore differences.
#
# Our last learner was like Funes: what it learnt in one state told it nothing about any other. Using
# experience in new situations is called **generalisation**. Today we take things *away* from the
# learner, in three steps, and then you join your pieces into a whole agent. **What should a learner
# ignore?**
#
# *About 90 minutes. You need lessons 5 and 6.*

# %%
import math
from random import Random

import coursekit
from coursekit.games.football import AGENTS, Pitch, Practice
from coursekit.labs import football

check = coursekit.lesson("07")
football.get_ready()

# %% [markdown]
# Last lesson's star played 100,000 games, and could beat only one opponent. This learner uses the same
# kind of reinforcement learning. It plays 50 games, and then meets an opponent that it has never seen.

# %%
quick = football.LinearPupil("noisy")
quick.train(50)
coursekit.play("football", quick, "careful", seed=1)

# %% [markdown]
# Notice that it has an opinion of every move, although nearly every position is new to it.
#
# ## Step 1: forget the past
#
# To the sequence learner, these two positions have nothing in common.

# %%
one = Pitch(6, 8).kickoff().play("0 1")
other = Pitch(6, 8).kickoff().play("6 0 2 1")
football.side_by_side(one, other)

# %% [markdown]
# Notice that the ball is on the same point, with the same moves open. A good move in one is very
# likely good in the other. So let's describe a state by just those two things, and ignore
# the rest.
#
# ### Exercise 1: a local view
# *Warm-up, about 5 minutes.*
#
# Return the tuple `(across, row, moves)`. `across` is how far to the right of the middle the ball is,
# and is negative on the left. `row` is the ball's y, and `moves` is the tuple of free directions, in
# order. It will be a dictionary's key, so it may hold no list. `state.ball` is `(x, y)`, and x runs from
# 0 to `state.pitch.width`, which is even, and is not the same on every pitch. y is 0 at the top.
#
# <!-- hints: local_view -->


# %%
def local_view(state):
    """The ball's place and its free directions, as a key for the table."""
    # BEGIN SOLUTION
    x, y = state.ball
    return x - state.pitch.width // 2, y, state.moves
    # END SOLUTION


# %% [markdown] explains="local_view"
# Many positions now share one key, and so share everything that is learnt about any of them. It is
# all tuples, since a dictionary's key must never change. Measuring from the middle makes no
# difference to the table, but it will make the next exercise short.

# %%
check("local_view", local_view)

# %% [markdown]
# ### Predict
#
# This learner cannot see a single line beyond the ball. The old one could tell every position from
# every other. After a few thousand games against `noisy`, which is ahead: the one that
# `"sees everything"`, or the one that `"sees less"`?

# %%
blinkered = "sees less"  # SOLUTION
check("blinkered", blinkered)

# %% tags=["spoiler"]
my_view, my_episode = check.mine("local_view"), check.mine("run_episode")
funes = football.TablePupil("noisy", run_episode=my_episode)
local = football.TablePupil("noisy", my_view, run_episode=my_episode, rate=0.1)
football.race({"every move so far": funes, "local view": local}, rounds=30)

# %% [markdown]
# Notice that the algorithm is the same in both. Only the question "is this the same situation?" has a
# new answer. Any function of the state can answer it, so try one of your own.
#
# Here is a longer training, for a compiled table with this view, and then its policy.

# %%
from coursekit.games.football import QTable

table = coursekit.train("football", QTable("local"), opponent="noisy", games=100_000)
print(f"{table} wins {table.test('noisy'):.0%}.")
football.heat_map(table.values, "noisy")

# %% [markdown]
# Notice that it has an opinion all over its own half, where it builds traps that work in many games.
# Notice also that the left and the right do not match. It has had to learn each side separately.
#
# ## Step 2: forget left and right
#
# The rules are the same in a mirror. So if a view and its mirror image share their entries, every
# game teaches us about two.
#
# ### Exercise 2: the mirror image
# *About 8 minutes.*
#
# Given a view, return the view of the same position with left and right exchanged. It must be *equal*
# to what `local_view` would give there: tuples, with the moves in order. Directions are numbered
# clockwise, from 0 for north to 7 for north-west.
#
# <!-- hints: mirror -->


# %%
def mirror(view):
    """The same view, with left and right exchanged."""
    across, row, moves = view
    # BEGIN SOLUTION
    return -across, row, tuple(sorted(-move % 8 for move in moves))
    # END SOLUTION


# %% [markdown] explains="mirror"
# Directions count clockwise from north, so in a mirror they count the other way: `-d % 8`. The
# sorting is easy to forget. Without it the image is a key that no real position ever has,
# and nothing is shared, with no error to tell you so.

# %%
check("mirror", mirror)

# %% [markdown]
# Of a view and its image, the world now shows the learner only the one that sorts first. If that is the
# image, the world mirrors the learner's move too. One run is too noisy to say which learns sooner, so the
# chart has the compiled versions, each the mean of ten runs.

# %%
my_view, my_mirror = check.mine("local_view"), check.mine("mirror")
for name, image in ("local view", None), ("with your mirror", my_mirror):
    pupil = football.TablePupil("random", my_view, image, rate=0.1)
    pupil.train(500)
    print(f"{name}: {len(pupil.Q):,} entries in the table")
tables = football.marathon(["local", "mirror"], ["random"], games=10_000, seeds=10)

# %% [markdown]
# Notice that the mirror makes the table smaller, and that its line is a little ahead. A symmetry costs
# nothing, since it ignores no fact that matters. The local view does have a cost. What happens next
# depends on lines that it hides, so the world is no longer a true Markov decision process, and no amount
# of practice will show the learner a goal that is three bounces away.
#
# ## Step 3: forget the table
#
# A table can only say that two states are the same or that they are unrelated. We want to say that
# they are *alike*. So describe each move by a few numbers, called **features**, and let its value be
# a weighted sum:
#
# $$Q(s, a) = w_1 f_1(s, a) + w_2 f_2(s, a) + \dots$$
#
# This is **linear function approximation**. Now the learner learns the **weights**. When the estimate
# is too low, which weight should rise? Raising $w_i$ a little raises the estimate by $f_i$ times as
# much. So a large feature has a large effect, one that is 0 has none, and a negative one has the
# opposite effect. Each weight takes that share of the temporal difference:
#
# $$w_i \leftarrow w_i + \text{rate} \times (\text{target} - \text{estimate}) \times f_i$$
#
# ### Exercise 3: the linear update
# *About 10 minutes.*
#
# `weights` and `features` are dictionaries by the feature's name. Either may have names that the other
# lacks, and what is missing is 0. The estimate is the weighted sum before any change. Change `weights`
# itself by the rule above, and return nothing.
#
# <!-- hints: linear_update -->


# %%
def linear_update(weights, features, target, rate):
    """Move the weighted sum of these features toward the target."""
    # BEGIN SOLUTION
    estimate = sum(weights.get(name, 0) * amount for name, amount in features.items())
    for name, amount in features.items():
        weights[name] = weights.get(name, 0) + rate * (target - estimate) * amount
    # END SOLUTION


# %% [markdown] explains="linear_update"
# The estimate is calculated once, before any weight moves. Try it with a single feature that is 1,
# named after the state and the action: you get `q_update` back. A table is the special case in which
# no two situations have a feature in common.

# %%
check("linear_update", linear_update)

# %% [markdown]
# Let's give such a learner two facts about each move: whether it decides the game, and if not, how many
# rows it gains. It is always blue, and attacks the top.


# %%
def two_facts(state, move):
    then = state.after(move)
    if then.winner is not None or then.can_score:
        winner = then.player if then.winner is None else then.winner
        return {"settles the game": 1 if winner == 0 else -1}
    return {"rows gained": state.ball[1] - then.ball[1]}


linear = football.LinearPupil("noisy", two_facts, update=check.mine("linear_update"))
local = football.TablePupil("noisy", my_view, my_mirror, rate=0.1)
football.race({"two features": linear, "local view, mirrored": local}, 12, games=25)
print({name: round(weight, 2) for name, weight in linear.weights.items()})

# %% [markdown]
# Notice the scale along the bottom: these are hundreds of games, not thousands. And all that it knows
# is two numbers, which you can read.
#
# ## Your whole agent
#
# So far our code has run the training. Now all of it will be yours. `my_features` has the two facts,
# and one more feature that is named after the local view and the move. That feature's weight is an
# entry of a table, shared with its mirror image: `min` picks the same name for both, and `|` joins
# two dictionaries. `move_values` does the job that looking in `Q` did.

# %%
epsilon_greedy = check.mine("epsilon_greedy")


def my_features(state, move):
    view = my_view(state)
    entry = min((view, move), (my_mirror(view), -move % 8))
    return two_facts(state, move) | {entry: 1}


def move_values(state, weights, features):
    """The weighted sum for each legal move. It is empty when the game is over."""
    return {
        move: sum(weights.get(name, 0) * x for name, x in features(state, move).items())
        for move in state.moves
    }


# %% [markdown]
# ### Exercise 4: Q-learning with features
# *The main exercise, about 15 minutes.*
#
# Start with no weights, play `games` episodes, and return the weights. As in lesson 6, `world.reset()`
# begins a game and gives `(state, moves)`, and `world.step(move)` gives `(reward, next_state, next_moves)`.
# Here a state is a whole position, and `features(state, move)` gives a move's dictionary of features.
#
# - Choose each move with `epsilon_greedy`, with the `epsilon` and `rng` that you are given.
# - Straight after each step, call `linear_update` with `rate`, for the features of the move that you
#   made, in the state where you made it.
# - The target is from the Bellman equation: the reward, plus 0.9 times the highest value in the next
#   state. When the game is over, it is the reward alone.
#
# <!-- hints: learn_weights -->


# %%
def learn_weights(world, features, games, rng, epsilon=0.1, rate=0.05):
    """The weights that Q-learning finds for these features."""
    # BEGIN SOLUTION
    weights = {}
    for _ in range(games):
        state, moves = world.reset()
        while moves:
            move = epsilon_greedy(move_values(state, weights, features), epsilon, rng)
            reward, next_state, moves = world.step(move)
            future = max(move_values(next_state, weights, features).values(), default=0)
            linear_update(weights, features(state, move), reward + 0.9 * future, rate)
            state = next_state
    return weights
    # END SOLUTION


# %% [markdown] explains="learn_weights"
# It is `run_episode` and `q_update`, with a weighted sum wherever they used the table. One thing is
# lost. With a table, Q-learning is proved to reach the best policy, given enough exploring and a rate
# that falls. With features there is no such proof, and some runs learn a weight with the wrong sign.

# %%
check("learn_weights", learn_weights)

# %% [markdown]
# We train against `random`. A beginner wins half of those games, so it has both results to learn from.
# The seeds are fixed, so the same code always learns the same weights.

# %%
my_training = check.mine("learn_weights")


def trained(features, games=300):
    world = Practice(AGENTS["random"], lambda state: state, rng=Random(1))
    return my_training(world, features, games, Random(2))


learned = trained(my_features)
print(f"{len(learned):,} weights, among them:")
print({name: round(w, 2) for name, w in learned.items() if isinstance(name, str)})

# %% [markdown]
# ### Exercise 5: your whole agent
# *About 10 minutes.*
#
# Return the move of the greedy policy, for **either player**. Never explore. If several moves share
# the highest value, any of them is right.
#
# The features and weights are for blue. `state.as_blue()` gives blue's state unchanged, and orange's
# with the pitch turned by half a circle and the colours exchanged. A direction on the turned pitch is
# the opposite direction on the real one. `state.player` is 0 for blue and 1 for orange.
#
# We first pass weights and features of our own, so use the arguments. Then we pass only the state, and
# your agent must win 17 of 20 games against `random` with what it has learnt.
#
# <!-- hints: football_learner -->

# %%
rng = Random(0)  # for breaking ties


def football_learner(state, weights=learned, features=my_features):
    """The move with the highest value, for whoever is to move."""
    # BEGIN SOLUTION
    move = epsilon_greedy(move_values(state.as_blue(), weights, features), 0, rng)
    return move if state.player == 0 else (move + 4) % 8
    # END SOLUTION


# %% [markdown] explains="football_learner"
# Turning the pitch is one more symmetry: one set of weights serves both players. The agent holds no
# rule about where to kick. With every weight's sign changed, the same code would play to lose.

# %%
check("football_learner", football_learner)

# %% [markdown]
# Watch it play as orange, and then play against it yourself.

# %%
my_policy = check.mine("football_learner")


def yours(state):
    return my_policy(state, learned, my_features)


coursekit.play("football", "noisy", yours, seed=1)

# %%
coursekit.play("football", "me", yours)

# %% [markdown]
# Notice that it sees the end of a game only one turn before it comes. Can you use that?
#
# How good is it? Here it is among the game's named agents. Each plays `careful`, who takes any goal
# that it can and avoids any move that loses at once. The games start from a tournament's random
# openings. Each result has its 95% confidence interval: the range of true win rates that fit the games.

# %%
from coursekit.games.football import minimax_agent

ladder = {name: name for name in ("random", "noisy", "careful")}
ladder |= {"table": table, "yours": yours, "minimax, depth 2": minimax_agent(depth=2)}
coursekit.compare("football", ladder, "careful", games=100, map="8x10 opening=2")

# %% [markdown]
# Notice that your agent, after 300 games, is far ahead of the table after 100,000. It seems to be ahead
# of `careful` and behind a search of two turns. But those confidence intervals overlap, so it would take
# more games to be sure.
#
# **To enter a tournament,** save this notebook and hand it in. `coursekit tournament --game football`
# finds `football_learner` in it, and runs your training again before each pairing, so keep that short.
#
# ## A preview of part two: learning by self-play
#
# Your agent has two limits. It knows only the features that *we* thought of, and it has only ever had
# to beat a weak opponent. The library's `champion` has neither limit. A *neural network* finds its
# features, and it trains by playing against itself. Those are subjects for part two of the course.
# But you can already write one piece of it: the targets.
#
# Q-learning's target looks one step ahead, to an estimate that may be wrong. A return looks all the
# way to the result, which is true, but says little about an early move. We can blend the two, from
# the end backwards. A number from 0 to 1, which we call `trust` and books call λ (lambda), says how
# much to believe what came later:
#
# $$\text{target}_t = (1 - \text{trust}) \times \text{guess}_t + \text{trust} \times \text{target}_{t+1}$$
#
# ### Exercise 6: targets from a whole game
# *About 12 minutes.*
#
# Return the list of targets, one for each position of a game. `movers[t]` is the player, 0 or 1, who
# was to move at step `t`, and `guesses[t]` is how good things looked **to that player**. Each target is
# for its mover too, so the next target changes sign if it belongs to the other player. The last
# position is blended like the others: what comes after it is the result, which is worth 1 to `winner`
# and −1 to the loser. Do not change the lists that you are given.
#
# <!-- hints: hindsight -->


# %%
def hindsight(guesses, movers, winner, trust):
    """For each position, a blend of the mover's guess and what came after."""
    # BEGIN SOLUTION
    later, owner, targets = 1, winner, []
    for guess, mover in zip(reversed(guesses), reversed(movers), strict=True):
        outcome = later if mover == owner else -later
        later, owner = (1 - trust) * guess + trust * outcome, mover
        targets.append(later)
    return targets[::-1]
    # END SOLUTION


# %% [markdown] explains="hindsight"
# Treating the result as one more value, worth 1 and owned by the winner, removes the special case at
# the end. The sign changes with the owner and not at each step, because of bounces. This blend is
# the λ-return of Richard Sutton's TD(λ), where TD means temporal difference. Gerald Tesauro's TD-Gammon
# used TD(λ) to teach itself backgammon.

# %%
check("hindsight", hindsight)

# %% [markdown]
# Here a small network learns from your targets, on a small pitch. You need not know how it works yet.
# After each round we test it against `minimax`, with a very small search to help it.

# %%
junior = football.self_play(Pitch(6, 6), check.mine("hindsight"))

# %% [markdown]
# Notice that it improves, although it never meets `minimax` in training and nobody has given it a
# feature. The champion is this same loop, run for 300,000 games on the full pitch. To play against it,
# use `coursekit.play("football", "me", "champion")`.
#
# ## What you have built
#
# | The learner ignores | Games that it needs | But it cannot |
# |---|---|---|
# | Nothing | Hundreds of thousands | Use what it learnt in any other game |
# | All but the ball's surroundings | Thousands | See that a goal is near |
# | All but your features | Hundreds | Notice anything that you did not describe |
#
# So far the players have taken turns. In the next lesson, everyone moves at once.
#
# ## Challenge: fifty games
# *Homework. Allow 20 minutes.*
#
# Design better features. We train a linear learner with them for only **50 games** against `noisy`, and
# then test it against the same opponent. We do that three times, and take the mean.
# The learner is always blue, and attacks the top, where y is −1.
#
# Return a dictionary that describes this move, with up to 50 numbers from −2 to 2. Besides `ball`,
# `player`, `winner` and `can_score`, a state has `reach()`, whose keys are the points that its mover
# can get to in this turn. You may not ask the library's searches or players for their opinion.
#
# There is a point each for winning **45%**, **88%** and **92%**. `two_facts` earns one point. Our
# solution wins about **99%**.
#
# In a class we also play unseen test games, and you keep a point if your percentage there is within
# **16** of its target.
#
# <!-- hints: features -->


# %%
def features(state, move):
    """Facts about one of blue's moves, by name."""
    # BEGIN SOLUTION
    then = state.after(move)
    if then.winner is not None or then.can_score:
        winner = then.player if then.winner is None else then.winner
        return {"promise": 2 if winner == 0 else -2}
    points = then.reach() if then.player == 0 else [then.ball]
    nearest = min(math.dist(point, state.pitch.goal(0)) for point in points)
    return {"promise": 1 - nearest / 12}
    # END SOLUTION


# %% [markdown] explains="features"
# One feature, on one scale, from a sure loss through "how near can I get" to a sure win. With fifty
# games there is no time to weigh several against each other, and every ending moves this one weight
# the right way. But notice that we did the thinking, and the learner only
# found the sign. The fewer games there are, the more of the knowledge has to be yours.

# %%
check("features", features)

# %% [markdown]
# Here is your agent with the new features. Until they have all three points, ours are used.

# %%
new_features = check.mine("features")
new_weights = trained(new_features, games=50)


def improved(state):
    return my_policy(state, new_weights, new_features)


ladder = {"before": yours, "new features": improved}
coursekit.compare("football", ladder, "careful", games=100, map="8x10 opening=2")

# %% [markdown]
# Notice that only the features changed, and that there was less training. To enter this stronger agent
# in a tournament, copy the body of your `features` into `my_features`, and run the notebook again.

# %%
check.progress()

# %% [markdown]
# ## Further reading
#
# - Sutton and Barto, *Reinforcement Learning: An Introduction*, 2nd edition. Chapters 9 and 10 have
#   features and linear methods, and chapter 11 shows how Q-learning can fail with them. Chapter 12 has
#   the λ-return, and chapter 16 has TD-Gammon.
# - Russell and Norvig, *Artificial Intelligence: A Modern Approach*, 4th edition: the section on
#   generalisation in the chapter "Reinforcement Learning", which is 22 in the US edition.
#
# Next: [Simultaneous moves, maximin and expectimax](08_territory.ipynb), where you chase Pac-Man, and
# then help her to escape.
