# %% [markdown]
# # 11 · Planning with partial observations
#
# In the last lesson our search had the game's own simulator, the whole level, and all the time that it
# wanted. The contest gave much less. A player got a small grid and a list of positions, and had 40 ms to
# answer. It got no speeds, no directions, and nothing beyond the edge of the screen. A game in which
# the agent sees only part of the state is **partially observable**.
#
# Luigi still used A\*, and by the end of this lesson so will an agent of your own. **How do you search a
# world that you cannot fully see?**
#
# *About 90 minutes. You need lesson 10.*

# %%
import heapq
import math
from collections import namedtuple
from dataclasses import replace
from itertools import count, pairwise

import coursekit
from coursekit.games.mario import LUIGI, RIGHT, believe, course, free_step, planning
from coursekit.labs import mario

check = coursekit.lesson("11")
mario.get_ready()

# %% [markdown]
# Here is the thesis's Luigi, under those rules.

# %%
coursekit.play("mario", "luigi", map="s3143-d10-0", ticks=260, title="Luigi")

# %% [markdown]
# Notice that the yellow path always ends ten cells ahead. That is as far as he can see, so that is
# his goal. He takes the first step of the plan, observes, and plans again. This is **replanning**, and it
# means that a wrong guess is soon corrected. Switch on **fog** to see where his sight ends.
#
# This is one moment of that run, as we see it.

# %%
run = coursekit.play("mario", "luigi", map="s3143-d10-0").states
crowded = next(state for state in run if len(state.observe().enemies) > 2)
crowded.scene()

# %% [markdown]
# And this is the same moment as Luigi got it: a grid of tiles, and a list of enemies, each with a
# number for its kind. Rows below the bottom of the level read as air.

# %%
seen = crowded.observe()
print(*(f"kind {k} at ({x:.1f}, {y:.1f})" for k, x, y in seen.enemies), sep="\n")
mario.show_view(seen)

# %% [markdown]
# Notice what is missing. Is that enemy coming or going? Is he himself rising or falling? One observation
# cannot say, and the forward model needs a whole state.
#
# So Luigi keeps a **belief state**: what he believes about the world, given all that he has seen and
# done. In the textbooks it is a set of possible states, or a probability for each. Luigi keeps only one,
# his best guess. In each tick he does two things with it:
#
# 1. **Predict.** He runs the forward model on it, with the buttons that he pressed. That gives him his
#    own speed.
# 2. **Correct.** He uses the new observation to repair whatever he predicted wrongly.
#
# ## Correcting the map
#
# ### Exercise 1: drawing the map
# *Warm-up, about 10 minutes.*
#
# The dictionary `known` maps `(column, row)` to a tile's code. Write every cell of `grid`, a list of 22
# lists of 22 codes, into it. Replace older codes, even with 0, which is air. Change `known` itself, and
# keep its other cells.
#
# - A cell is 16 pixels. His own column is `int(x / 16)`, and his own row is `int(y / 16)`, even when `y`
#   is negative. That cell is `grid[11][11]`, by row and column.
# - The level has rows 0 to 14, both included, and no column below 0. Leave out anything else.
#
# <!-- hints: paste -->


# %%
def paste(known, x, y, grid):
    """Add what he sees from (x, y) to the map."""
    # BEGIN SOLUTION
    left, top = int(x / 16) - 11, int(y / 16) - 11
    for i, codes in enumerate(grid):
        for j, code in enumerate(codes):
            if left + j >= 0 and 0 <= top + i < 15:
                known[left + j, top + i] = code
    # END SOLUTION


# %% [markdown] explains="paste"
# Air is written down too, since "I saw nothing there" is different from "I have not looked". And
# `int` rounds towards zero where `//` rounds down, which matters only when he jumps above the top of
# the screen. So that bug would be rare, and hard to find.

# %%
check("paste", paste)

# %%
my_paste, known = check.mine("paste"), {}
for state in run[:110]:
    view = state.observe()
    my_paste(known, view.x, view.y, view.tiles().tolist())
mario.show_map(known, "His map after 110 ticks.")

# %% [markdown]
# Notice that the observations have joined up into a level. Beyond the right edge he guesses that the
# ground is flat.
#
# ## Correcting the enemies
#
# Enemies come as a list with no names. To learn which way one is walking, he must know which of the
# predicted enemies it is. This problem is called **data association**. Mostly it is easy, because he
# predicted exactly the right place. But an enemy may have turned at a wall that he could not see, or be new.
#
# The thesis makes three passes, from sure to doubtful, so that a rough match can never take the partner
# of an exact one.
#
# ### Exercise 2: which enemy is which?
# *About 15 minutes.*
#
# `expected` and `seen` are sequences of enemies, and each enemy has a `kind`, `x` and `y`. Return a
# dictionary from an index in `seen` to an index in `expected`, and change neither sequence.
#
# Make a pass for each tolerance: 0, then 4, then 32 pixels. In a pass, go through `seen` in order, and
# give each enemy that has no pair yet the nearest *free* expected enemy of its kind, if the `math.dist`
# between their `(x, y)` is at most the tolerance. Free means that it is in no pair yet. If two are equally
# near, take either. An enemy that finds no partner gets no entry.
#
# <!-- hints: match -->


# %%
def match(expected, seen):
    """Which expected enemy each seen one is. Newcomers have no entry."""
    # BEGIN SOLUTION
    pairs = {}
    for tolerance in (0, 4, 32):
        for i, enemy in enumerate(seen):
            gaps = [
                (math.dist((enemy.x, enemy.y), (other.x, other.y)), j)
                for j, other in enumerate(expected)
                if other.kind == enemy.kind and j not in pairs.values()
            ]
            if i not in pairs and gaps and min(gaps)[0] <= tolerance:
                pairs[i] = min(gaps)[1]
    return pairs
    # END SOLUTION


# %% [markdown] explains="match"
# A matched enemy keeps what he had believed about it, such as its direction, and is corrected by the error
# in the prediction. Whatever is left over in `seen` is new, and whatever is left in `expected` has gone.

# %%
check("match", match)

# %% [markdown]
# The library does the rest of the correction. `believe(known, seen, expected, pairs)` takes your map, the
# observation, the predicted state (`None` in the first tick) and your pairs, and returns a belief state.
# It is an ordinary `State`, so it has `after`, and `things` lists its enemies. Here we follow Luigi's run
# from his observations and buttons alone. (`later.buttons` records each tick as one digit in base 32.)

# %%
my_match, known, expected = check.mine("match"), {}, None
for state, later in pairwise(run[:62]):
    seen = state.observe()
    my_paste(known, seen.x, seen.y, seen.tiles().tolist())
    pairs = my_match(expected.things if expected else [], seen.enemies)
    belief = believe(known, seen, expected, pairs)
    expected = belief.after(int(later.buttons[-1], 32))  # the buttons that he pressed
for name, world in {"True": state, "Believed": belief}.items():
    print(f"{name:>8}: vx {world.vx:.2f}, vy {world.vy:.2f}")

# %% [markdown]
# Notice that the belief state has his true velocity, which was in no observation.
#
# ## Saving time 1: merge nodes that are nearly equal
#
# Now for the time limit. In lesson 1, `cost_so_far` kept A\* from expanding the same state twice. Luigi's
# version is a list of the nodes that he has expanded, which are called **closed**. But positions here
# are real numbers, so two nodes are almost never equal, and the list would catch nothing. Luigi calls
# two nodes the same if they are within a tolerance of each other, in space and in time.
#
# ### Exercise 3: nearly the same node
# *About 5 minutes.*
#
# A node is `(x, y, tick)`, and `closed` is a list of nodes, which you may not change. Return `True` if
# some closed node differs from this one, in either direction, by less than `space` in x, less than
# `space` in y, and less than `time` in ticks. Otherwise return `False`.
#
# <!-- hints: is_closed -->


# %%
def is_closed(node, closed, space, time):
    """Whether a node that is nearly the same has been expanded already."""
    # BEGIN SOLUTION
    x, y, tick = node
    return any(
        abs(x - u) < space and abs(y - v) < space and abs(tick - t) < time
        for u, v, t in closed
    )
    # END SOLUTION


# %% [markdown] explains="is_closed"
# Time is compared because of the enemies: the same spot a second later is a different situation, and
# waiting may be the only way through. Speed is *not* compared, which is a real flaw. One of our champion's
# improvements on Luigi is to compare velocities too. A real search also stores nodes by their
# rounded position, so as not to scan them all.

# %%
check("is_closed", is_closed)

# %% [markdown]
# ### Predict
#
# Luigi's tolerances are 1 pixel and 5 ticks. We raise the first to 3 pixels. What happens? Choose
# `"he is faster"`, `"no change"` or `"he gets stuck"`.

# %%
three_pixels = "he gets stuck"  # SOLUTION
check("three_pixels", three_pixels)


# %%
def luigi(**changes):
    """Luigi, with at most 3,000 simulations in a tick, and other settings changed."""
    return planning(replace(LUIGI, bank=False, **changes))


tolerances = {
    "1 px": luigi(),
    "3 px": luigi(space=3),
    "3 px, put back": luigi(space=3, revisit=5),
}

# %% tags=["spoiler"]
coursekit.compare("mario", tolerances, games=6)

# %% [markdown]
# In this chart a dot is one game, and the white line is the 95% **confidence interval** of the mean: the
# range of true means that could easily have given these few games.
#
# Notice the second row, and then the third. There a nearly equal node is not dropped, but put back on
# the frontier with a penalty, as Baumgarten's agent did. That takes more simulations, but he is not stuck.
#
# ## Saving time 2: simulate late
#
# The authors measured where Luigi's time went, and most of it was in the forward model. Expanding a node
# simulates all of its children, and most of those are never looked at again.
#
# But we can *guess* a child's f without simulating it: lesson 10's physics says where he will be if
# nothing is in the way. Walls and enemies usually make it worse. So put the guess on the frontier as a
# **promise**, and simulate only when a promise comes out. The real child then goes back in, at its
# true f. Delaying work until it is needed is called **lazy evaluation**, and doing it at once is *eager*.
#
# ### Exercise 4: lazy A\*
# *About 15 minutes.*
#
# Return a goal state with the least f, or `None` if there is none. The start may be a goal, and its own f
# does not matter. No state is reached twice, so you need no closed set.
#
# - `guesses(state)` lists `(action, guess)`, where the guess is never above the child's true f. An action
#   may be any value but `None`, even 0.
# - `simulate(state, action)` gives `(child, true f)`. A guess and a true f both count the whole path already,
#   so add nothing to them.
# - Call `simulate` only for a promise that has come out of the frontier. We count the calls.
#
# <!-- hints: lazy_search -->


# %%
def lazy_search(start, guesses, simulate, is_goal):
    """A*, but a child is simulated only when its promise comes out of the frontier."""
    order = count()  # next(order) breaks ties in the heap
    # BEGIN SOLUTION
    frontier = [(0, next(order), start, None)]
    while frontier:
        _, _, state, action = heapq.heappop(frontier)
        if action is not None:
            child, f = simulate(state, action)
            heapq.heappush(frontier, (f, next(order), child, None))
        elif is_goal(state):
            return state
        else:
            for action, guess in guesses(state):
                heapq.heappush(frontier, (guess, next(order), state, action))
    return None
    # END SOLUTION


# %% [markdown] explains="lazy_search"
# A guess is an admissible estimate of f itself, so this is A\*'s own argument used twice. Nothing is
# expanded until its true f is the least on the frontier, and so the answer is exactly the one that
# eager A\* would give. Unlike the bias and the tolerances, laziness loses nothing.

# %%
check("lazy_search", lazy_search)

# %% [markdown]
# ## Saving time 3: stop when you must
#
# Even so, some searches are too hard to finish in one tick. So ours stops after `limit` expansions, and
# uses the most promising path that it has. A search that can give an answer whenever it is stopped is an
# **anytime algorithm**. With replanning, an unfinished plan is often enough: only its first step is used.
#
# Now you can join the pieces. Three come from lesson 10.

# %%
useful_buttons = check.mine("useful_buttons")
lateness, penalty = check.mine("lateness"), check.mine("penalty")
BIAS, REACH = 0.9, 128  # the goal is 128 pixels to the right

# `path` lists the buttons that led to `state`, one for each tick.
# `cost` is BIAS for each of those ticks, plus all the penalties.
Node = namedtuple("Node", ["state", "path", "cost"])

# %% [markdown]
# ### Exercise 5: the planner
# *About 15 minutes.*
#
# `plan_ahead` gives Mario's problem to your `lazy_search`, whose states are now `Node`s. Write the two
# missing functions. The f of a node is its `cost` plus the `lateness` of its state.
#
# - `guesses`: a node's place is `(x, y, len(path))`. If that `is_closed`, with tolerances of 1 pixel and 5
#   ticks, return `[]`. Otherwise add it to `closed`, and list `(buttons, guess)` for each of
#   `moves(node.state)`. The guess is the child's f, with no new penalty, and with the `(x, vx)` that
#   `free_step(node.state, buttons)` predicts for empty air. Do not call `after` here.
# - `simulate`: call `after` once. Return the child `Node`, whose cost has grown by `BIAS` and by this
#   tick's `penalty`, and its f.
#
# The check wants paths that reach the goal unhurt, at most two ticks later than ours, and it counts the
# calls of `after`. On flat ground, the guess for running right must equal the child's true f. It also tries
# another function as `moves`.
#
# <!-- hints: plan_ahead -->


# %%
def plan_ahead(start, moves, limit):
    """The buttons of a path to the goal, or the best path after `limit` expansions."""
    root, closed = Node(start, [], 0), []

    def is_goal(node):
        return node.state.x >= start.x + REACH or len(closed) >= limit

    def guesses(node):
        # BEGIN SOLUTION
        place = node.state.x, node.state.y, len(node.path)
        if is_closed(place, closed, 1, 5):
            return []
        closed.append(place)
        return [
            (buttons, node.cost + BIAS + lateness(*free_step(node.state, buttons)))
            for buttons in moves(node.state)
        ]
        # END SOLUTION

    def simulate(node, buttons):
        # BEGIN SOLUTION
        child = node.state.after(buttons)
        cost = node.cost + BIAS + penalty(node.state, child)
        f = cost + lateness(child.x, child.vx)
        return Node(child, [*node.path, buttons], cost), f
        # END SOLUTION

    return (lazy_search(root, guesses, simulate, is_goal) or root).path


# %% [markdown] explains="plan_ahead"
# The closed test is in `guesses`, because that is called exactly when a node is expanded, and a node with
# no guesses has no children. Once `limit` nodes are closed, every node counts as a goal, so the search
# returns the next one that it takes: the one with the least f.

# %%
check("plan_ahead", plan_ahead)

# %%
start = course("pipe")
path = check.mine("plan_ahead")(start, useful_buttons, 200)
mario.show(start, path, caption=f"A plan of {len(path)} ticks.")

# %% [markdown]
# Notice that the plan ends while he is still in the air. What happens next is left for replanning.
#
# ## The whole agent
#
# An agent gets only the observation, so it must remember its map and its prediction from one tick to the
# next. `@coursekit.PerGame` calls the outer function at the start of each game, so each game gets an
# empty memory, and a new `act` that is called in every tick.
#
# ### Exercise 6: your own Mario
# *About 10 minutes.*
#
# Finish `act`, with your own `paste`, `match` and `plan_ahead`. Here `seen` is the whole observation, and
# `expected` is a whole state. In every tick:
#
# 1. **Correct.** Make the belief state, as in the cell that followed Luigi's run.
# 2. **Plan** from it, with `useful_buttons` and a limit of 200. Choose the plan's first buttons, or 0 if
#    the plan is empty.
# 3. **Predict.** Store in `expected` the belief state after those buttons. Then return them.
#
# He must finish three short levels unhurt, in 150 ticks each, without being stuck for 30. He must plan
# with `after`, and may call it 5,000 times in a tick, as in a tournament.
#
# <!-- hints: mario_agent -->


# %%
@coursekit.PerGame
def mario_agent(rng, budget):
    known, expected = {}, None

    def act(seen):
        nonlocal expected
        # BEGIN SOLUTION
        paste(known, seen.x, seen.y, seen.tiles().tolist())
        pairs = match(expected.things if expected else [], seen.enemies)
        belief = believe(known, seen, expected, pairs)
        path = plan_ahead(belief, useful_buttons, 200)
        buttons = path[0] if path else 0
        expected = belief.after(buttons)
        return buttons
        # END SOLUTION

    return act


# %% [markdown] explains="mario_agent"
# The forward model is used twice: many times to plan, and once to predict. The prediction carries all
# that an observation lacks, such as his speed and how long he has held jump. The planner never learns that
# the game is partially observable, since it treats the belief state as if it were true.

# %%
check("mario_agent", mario_agent)

# %%
mine, level = check.mine("mario_agent"), "seed=4 difficulty=10 length=170"
coursekit.play("mario", mine, map=level, ticks=260, title="Your planner")

# %% [markdown]
# Notice how many ticks he needs. Can you finish the same level in fewer? The arrows move, Up jumps, and
# Space runs.

# %%
coursekit.play("mario", "me", map=level)

# %% [markdown]
# One level proves little, so here he is among the course's agents, on six levels.


# %%
def pace(game, seat):
    return game.state.x / game.ticks if game.state.won else 0


ladder = {name: name for name in ("forward", "reflex", "luigi", "champion")}
ladder["yours"] = mine
trial = {"games": 6, "seed": 60, "measures": {"Pixels a tick (0 if he fails)": pace}}
coursekit.compare("mario", ladder, **trial)

# %% [markdown]
# Notice that the three planners are far ahead of the two agents that do not plan. The confidence
# intervals of yours and Luigi's overlap, so six levels do not show which of them is faster.
#
# **To enter a tournament,** save this notebook and run `coursekit submit notebooks/11_partial_sight.ipynb`.
# Its `mario_agent` is your entry, with this notebook's own pieces, so finish all six exercises. Your
# instructor runs `coursekit tournament FOLDER --game mario --out results` on a folder of entries, and you
# can do the same with your friends.
#
# ## What you have built
#
# | The contest's limit | Your agent's answer |
# |---|---|
# | No map and no velocities | A belief state, which it predicts and then corrects |
# | Nothing beyond the screen | A near goal, and replanning in every tick |
# | 40 ms | Merging nearly equal nodes, lazy evaluation, and an anytime search |
#
# ## Challenge: 1,000 simulations for a whole level
# *Homework. Allow 30 minutes.*
#
# `mario_agent` calls the forward model about 50 times a tick. Write an agent that needs far fewer. It gets
# **1,000** calls of `after` for a whole level, which takes about 130 ticks, and may spend them whenever it
# likes. It must plan with `after`, and not with our compiled `planning`. A game ends when he wins or dies,
# when the calls are used up, or after 200 ticks.
#
# The score is the mean percentage of the way that he covers, on ten levels like
# `"seed=1 difficulty=10 length=140"`. There is a point each for **40**, **70** and **80**. `mario_agent`
# gets about 20, and our solution about **90**.
#
# In a class we also play unseen levels, and you keep a point if your score there is within **20** of its
# target.
#
# <!-- hints: frugal_agent -->


# %%
@coursekit.PerGame
def frugal_agent(rng, budget):
    """An agent that calls the forward model as little as it can."""
    # BEGIN SOLUTION
    known, expected, path = {}, None, []

    def rightward(state):
        return [buttons for buttons in useful_buttons(state) if buttons & RIGHT]

    def act(seen):
        nonlocal expected, path
        paste(known, seen.x, seen.y, seen.tiles().tolist())
        pairs = match(expected.things if expected else [], seen.enemies)
        belief = believe(known, seen, expected, pairs)
        if len(path) <= 6:
            path = plan_ahead(belief, rightward, 60)
        buttons = path.pop(0) if path else 0
        expected = belief.after(buttons)
        return buttons

    return act
    # END SOLUTION


# %% [markdown] explains="frugal_agent"
# A good belief state makes a plan stay right for several ticks, so most replanning only finds the same
# plan again. This agent follows its plan, but replans before the end, since nothing was checked beyond
# the last step. It still predicts and corrects in every tick, which costs one call. With only two moves he
# cannot brake, but each search is smaller, and a low limit stops one hard wall from using all the calls.

# %%
check("frugal_agent", frugal_agent)

# %%
check.progress()

# %% [markdown]
# ## Further reading
#
# - Russell and Norvig, *Artificial Intelligence: A Modern Approach*, 4th edition. Chapter 4 has search in
#   partially observable environments, and belief states. Chapter 11 has replanning. Chapter 14 has
#   *filtering*, which is predicting and correcting with probabilities.
# - Millington, *AI for Games*, 3rd edition, chapter 4: pathfinding that can be interrupted, or that must
#   follow a changing world.
#
# Next: [Evolutionary algorithms](12_evolution.ipynb), where Luigi learns to collect coins.
