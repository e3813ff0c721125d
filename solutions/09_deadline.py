# %% [markdown]
# # 9 · Real-time search and evaluation functions
#
# *Forty milliseconds*
#
# That is all the time that the contest gave you for a move. The game did not wait. If you were late,
# it used your previous answer, and she ran on into whatever was there.
#
# GreenTea's ghosts saw 30 ticks ahead at first, and after weeks of work about 40. He estimated that his
# rival Memetix saw up to 60. **How far ahead can we search in 40 ms?** By the end you will have a
# Pac-Man and a team of ghosts of your own, ready for a tournament.
#
# *About 90 minutes. You need lesson 8, and alpha-beta from lesson 5.*

# %%
import math
from itertools import combinations, count

import coursekit
from coursekit import Budget
from coursekit.algorithms import Meter, OutOfBudget
from coursekit.games.pacman import Ghost, Ordered, Position, maze_of, searching
from coursekit.labs import pacman

check = coursekit.lesson("09")
pacman.get_ready()

# %% [markdown]
# This is the champion Pac-Man, using under a millisecond for each move.

# %%
coursekit.play("pacman", "champion", "starter", ticks=450, seed=1, title="The champion")

# %% [markdown]
# Notice the depth at the bottom, and that she is in no hurry to take the big pills. She is waiting
# for the ghosts to come close.
#
# ## An evaluation function
#
# A search cannot see beyond its **horizon**, which is the depth at which it stops. There it calls an
# evaluation function, once for every leaf, so that must be quick. GreenTea found last lesson's waves
# too slow, and replaced them with a few distances, looked up in a table.
#
# ### Exercise 1: a quick evaluation function
# *Warm-up, about 8 minutes.*
#
# "Elbow room" means space to move in. This function measures hers.
#
# A ghost's `lair` counts the ticks until it comes out. Use only those for which it is 0, of which
# there is at least one. Return
#
# $$\text{mean distance to her} + \tfrac12 \, \text{least distance to her} - \tfrac14 \, \text{spread}$$
#
# where the spread is the mean distance between two different ghosts, or 0 if there is only one.
# Two ghosts may be on the same node.
# `maze.distance[a, b]` takes two nodes, such as `position.pacman` and `ghost.node`.
#
# <!-- hints: elbow_room -->


# %%
def elbow_room(maze, position):
    """High if the ghosts are far from her, and bunched together."""
    # BEGIN SOLUTION
    nodes = [ghost.node for ghost in position.ghosts if not ghost.lair]
    gaps = [maze.distance[position.pacman, node] for node in nodes]
    apart = [maze.distance[a, b] for a, b in combinations(nodes, 2)]
    spread = sum(apart) / len(apart) if apart else 0
    return sum(gaps) / len(gaps) + min(gaps) / 2 - spread / 4
    # END SOLUTION


# %% [markdown] explains="elbow_room"
# The first two terms say "keep away". The third is for the ghosts: four in a row are no more
# dangerous than one, so a team that minimises this value spreads out to surround her.

# %%
check("elbow_room", elbow_room)

# %% [markdown]
# The game is zero-sum, so one function can serve both sides: she maximises it, and the ghosts minimise
# it. Does it help them equally? Always test an evaluation function against the simplest one, which
# returns 0. Here one side searches 4 ticks ahead with each, in 40 chases against a fixed opponent.

# %%
my_room = check.mine("elbow_room")
evaluations = {"return 0": lambda maze, position: 0, "elbow_room": my_room}
pacman.compare_evaluations(evaluations)

# %% [markdown]
# Notice that it helps the ghosts, for whom GreenTea wrote it, but **it does not help her at all**. She
# escapes no more often than with `return 0`. Being near her is a good plan for them, but being far from
# them is not safety: the furthest place may have no way out. So we will give `elbow_room` only to the
# ghosts. The challenge is to find a function that works for her.
#
# Now for speed. Here is a test position, and a function that counts the leaves that a search evaluates.

# %%
yard = maze_of("yard")
ghosts = [Ghost(yard.at(2, 1), 1), Ghost(yard.at(16, 1), 3), Ghost(yard.at(9, 2), 2)]
bench = Position.of(yard, yard.at(9, 10), ghosts, heading=3)


def evaluate(position):
    return -1000 if position.caught else my_room(yard, position)


def leaves(search, depth, start=bench):
    seen = []

    def noting(position):
        seen.append(position)
        return evaluate(position)

    search(start, depth, noting)
    return len(seen)


my_maximin = check.mine("maximin")
pacman.show(bench, caption=f"{leaves(my_maximin, 32):,} leaves at depth 32.")

# %% [markdown]
# Notice that three ghosts and a few junctions are enough to make a large tree.
#
# ## Alpha-beta pruning
#
# GreenTea searched every one of those leaves. He wrote that he could not see how to use alpha-beta
# when the moves are simultaneous, and feared that a pruned branch might hide a sure capture.
#
# But look at what `maximin` does: she chooses, *then* they choose. That the pieces move only
# afterwards changes nothing. It is an ordinary game of turns, with her turn and theirs inside one
# function, so alpha-beta is exact for it. Once one reply makes a move of hers no better than `alpha`,
# the other replies cannot matter.
#
# ### Exercise 2: alpha-beta for simultaneous moves
# *The main exercise, about 18 minutes.*
#
# Return the same value as `maximin`, with a cut in each of its two loops. The range from `alpha` to
# `beta` is called the **window**. Give each child the narrowest that you can: a reply matters only if
# it is above `alpha`, and below both `beta` and the worst reply so far to this move of hers.
#
# **Cut on equality too.** Leave the inner loop when the worst reply is `<= alpha`, and the outer loop
# when `alpha >= beta`. The check counts the leaves that you evaluate, and `<` or `>` loses a point.
#
# <!-- hints: pruned -->


# %%
def pruned(position, depth, evaluate, alpha=-math.inf, beta=math.inf):
    """The maximin value, from far fewer calls of `evaluate`."""
    # BEGIN SOLUTION
    if depth == 0 or position.is_over:
        return evaluate(position)
    for hers in position.her_moves:
        worst = beta
        for theirs in position.their_moves:
            then = position.after(hers, theirs)
            worst = min(worst, pruned(then, depth - 1, evaluate, alpha, worst))
            if worst <= alpha:
                break
        alpha = max(alpha, worst)
        if alpha >= beta:
            break
    return alpha
    # END SOLUTION


# %% [markdown] explains="pruned"
# The inner loop is a whole minimising node, so it needs a beta of its own, which is `worst`. Lowering
# the shared `beta` would carry the refutation of one move over to the next. No capture is ever
# hidden: a branch is cut only when one side has already found something at least as good.

# %%
check("pruned", pruned)

# %% [markdown]
# ## Move ordering
#
# A cut comes when a good reply is found, so the sooner the better. We cannot know the best reply
# without searching, but we can guess: it is usually the one that moves towards her.
#
# ### Exercise 3: the nearest move first
# *About 8 minutes.*
#
# Return `position.their_moves`, sorted so that the ghosts' total distance to where she is now, once
# they have moved, goes from least to most. A direction of 4 means that the ghost stays where it is.
# Ties may be in any order. The maze is `position.maze`.
#
# <!-- hints: nearest_first -->


# %%
def nearest_first(position):
    """The team's moves, the most threatening first."""
    # BEGIN SOLUTION
    maze = position.maze

    def total(team):
        pairs = zip(position.ghosts, team, strict=True)
        ends = [maze.exits(ghost.node).get(move, ghost.node) for ghost, move in pairs]
        return sum(maze.distance[position.pacman, end] for end in ends)

    return sorted(position.their_moves, key=total)
    # END SOLUTION


# %% [markdown] explains="nearest_first"
# The order cannot change the value, only the work, so a rough guess is perfectly safe here. That is
# unlike an evaluation, where a bad guess is a bad move. A ghost in the lair adds the same amount to
# every total, so it does no harm.

# %%
check("nearest_first", nearest_first)

# %% [markdown]
# `Ordered(position, order)` behaves like the position, but it sorts `their_moves` with your function,
# and so do the positions after it. Your search needs no change.

# %%
from coursekit.views import charts

my_pruned, my_order = check.mine("pruned"), check.mine("nearest_first")
ordered = Ordered(bench, my_order)
depths = [12, 18, 24, 30, 36]
work = {
    "maximin": [leaves(my_maximin, d) for d in depths],
    "pruned": [leaves(my_pruned, d) for d in depths],
    "pruned and ordered": [leaves(my_pruned, d, ordered) for d in depths],
}
charts.curves("depth in ticks", depths, {"Leaves": work}, yscale="log", ylim=(1, 1e5))

# %% [markdown]
# Notice how to read it: pick a height, which is a budget, and see how much further to the right each
# line gets.
#
# ## Searching to a deadline
#
# Which depth fits into 40 ms? It depends on the position, and on whatever else your laptop is doing.
# So don't choose. Use lesson 5's iterative deepening: search to depth 1, then 2, then 3, and give
# a **provisional answer** after each. The deepest search costs far more than the one before, so the
# repeated work is a small price.
#
# ### Exercise 4: always have an answer
# *About 8 minutes.*
#
# `value(move, depth)` searches one move. When time is up, it raises `OutOfBudget` instead. For the
# depths 1, 2, 3 and so on, `yield` the one of `moves` with the highest value, or the first of them in a
# tie. Ties are not marked, but exercise 6 depends on them. `yield` gives an answer as `return` does,
# but the function can then continue. Yield once
# for each finished depth. When the budget runs out, stop without an error, and do not stop before.
# `for depth in count(1)` counts for ever.
#
# <!-- hints: deepen -->


# %%
def deepen(moves, value):
    """Yield the best move at each depth, for as long as there is time."""
    # BEGIN SOLUTION
    try:
        for depth in count(1):
            yield max(moves, key=lambda move: value(move, depth))
    except OutOfBudget:
        return
    # END SOLUTION


# %% [markdown] explains="deepen"
# The exception leaves `max` before it has a result, so a half-finished depth yields nothing, which is
# what we want: its best move so far may only be the best of the bad ones. The previous answer stands.

# %%
check("deepen", deepen)

# %% [markdown]
# A function that yields is a *generator*, and an agent may be one: its latest answer before the
# deadline counts. That makes it an **anytime algorithm**. Let's see how far your pieces get. A `Meter`
# keeps the budget: its `spend` raises `OutOfBudget` once the time is up.

# %% tags=["nbval-ignore-output"]
theirs = bench.their_moves[0]  # in this tick, the ghosts have no choice
meter = Meter(Budget(milliseconds=40))


def value(move, depth):
    def timed(position):
        meter.spend()
        return evaluate(position)

    return my_pruned(bench.after(move, theirs), 4 * depth - 1, timed)


answers = list(check.mine("deepen")(yard.exits(bench.pacman), value))
print(f"In 40 ms: {4 * len(answers)} ticks, in steps of four. Answers: {answers}")

# %% [markdown]
# That figure is your machine's, and it changes from run to run. It is why marks in this course count
# work, and never time.
#
# ## A team of ghosts
#
# You now have all the pieces of an agent. In a real game she can eat every ghost that is out, so the
# evaluation function needs one more case. The budget will be 400 calls of `after` for each move.


# %%
def her_value(position):
    if position.caught:
        return -1000
    if all(ghost.lair for ghost in position.ghosts):
        return 1000
    return elbow_room(position.maze, position)


def root_of(state):
    """The position to search from. Its `after` raises OutOfBudget after 400 calls."""
    return Ordered(state.position, nearest_first, Meter(Budget(work=400)))


# %% [markdown]
# ### Exercise 5: your ghosts
# *About 12 minutes.*
#
# Write a generator that yields better and better moves from `root.their_moves`.
#
# 1. Yield the first of them at once, so that there is always an answer.
# 2. If there is a choice, `yield from deepen(...)`, which yields each of its answers in turn.
# 3. For the value of a team move, the ghosts commit first, which is the upper bound of lesson 8. She
#    replies with the best of `state.maze.exits(root.pacman)`. Search with `pruned` and `her_value`, to
#    `4 * depth` ticks in all.
# 4. `deepen` takes the *highest* value. The game is zero-sum, so the ghosts' value is minus hers.
#
# The check uses the last answer. It must be legal in any state, come within 2,000 calls of `after`, and
# find a capture that is certain within 16 ticks.
#
# <!-- hints: ghosts_agent -->


# %%
def ghosts_agent(state):
    """Yield better and better moves for the team."""
    root = root_of(state)
    # BEGIN SOLUTION
    teams = root.their_moves

    def value(team, depth):
        replies = (root.after(hers, team) for hers in state.maze.exits(root.pacman))
        return -max(pruned(then, 4 * depth - 1, her_value) for then in replies)

    yield teams[0]
    if len(teams) > 1:
        yield from deepen(teams, value)
    # END SOLUTION


# %% [markdown] explains="ghosts_agent"
# All the depths share one root, and so one budget. In most ticks no ghost is at a junction, and there
# is nothing to search. The tree seldom branches, so one more tick would often add no new choice. That
# is why each depth adds four.

# %%
check("ghosts_agent", ghosts_agent)

# %%
my_ghosts = check.mine("ghosts_agent")
coursekit.play("pacman", "starter", my_ghosts, ticks=250, title="Your ghosts")

# %% [markdown]
# Notice how soon she loses a life. Now try to escape from them yourself.

# %%
coursekit.play("pacman", "me", my_ghosts)

# %% [markdown]
# ## A Pac-Man
#
# She must eat as well as survive, and a position has no pills. So the work is split in two: a
# simple rule ranks her moves, and the search rejects those that lose a life. Here is the rule. When a
# ghost is near, it prefers the move of your `forage` from lesson 8, which uses both of your waves.

# %%
from coursekit.games.pacman import hungriest_first, in_danger

forage = check.mine("forage")


def wishes(state):
    """All her moves, beginning with the one that she would like most."""
    moves = hungriest_first(state)  # towards an edible ghost, or else a pill
    if in_danger(state) and state.pills:
        roomy = forage(state)
        moves.sort(key=lambda move: move != roomy)
    return moves


def alive(position):
    return 0 if position.caught else 1


# %% [markdown]
# ### Exercise 6: your Pac-Man
# *About 10 minutes.*
#
# Yield her first wish. Then, if she is `in_danger(state)`, deepen over all her wishes. This time she
# commits first and the ghosts reply, and the evaluation function is `alive`. Search `4 * depth`
# ticks in all, as before. Many moves will tie at 1, and `deepen` then keeps the one that she
# likes most.
#
# The check uses the last answer. It must be an open direction, and come within 2,000 calls of `after`.
# She must go towards the pills when no ghost is out, and avoid a capture that is 12 ticks away.
#
# <!-- hints: pacman_agent -->


# %%
def pacman_agent(state):
    """Yield safer and safer moves for her."""
    root = root_of(state)
    # BEGIN SOLUTION
    moves = wishes(state)

    def value(move, depth):
        replies = (root.after(move, team) for team in root.their_moves)
        return min(pruned(then, 4 * depth - 1, alive) for then in replies)

    yield moves[0]
    if in_danger(state):
        yield from deepen(moves, value)
    # END SOLUTION


# %% [markdown] explains="pacman_agent"
# The two agents compute the two bounds of lesson 8. Each takes the order that is unfair to itself, so
# neither depends on luck or needs a mixed strategy. With only two values, `alive` gives many ties, and
# cutting on equality skips most of the tree.

# %%
check("pacman_agent", pacman_agent)

# %%
my_pacman = check.mine("pacman_agent")
coursekit.play("pacman", my_pacman, "starter", ticks=300, title="Your Pac-Man")

# %% [markdown]
# Notice what she does when a ghost comes near. Here are both of your
# agents among the game's own, against `starter`. For her, longer bars are better.

# %%
trial = {"against": "starter", "map": "harbour", "games": 3, "ticks": 900}
players = {
    "random": "random",
    "starter": "starter",
    "yours": my_pacman,
    "champion": "champion",
}
coursekit.compare("pacman", players, seat=0, **trial)

# %% [markdown]
# For the ghosts, shorter bars are better.

# %%
rivals = {
    "starter": "starter",
    "flood": "flood",
    "yours": my_ghosts,
    "champion": "champion",
}
coursekit.compare("pacman", rivals, seat=1, **trial)

# %% [markdown]
# Notice that both of yours do better than `starter`. Your Pac-Man is behind the champion, which plans
# how to use the big pills. Your ghosts may even beat the champion here. It expects a perfect Pac-Man,
# and `starter` is an easy one. Besides, three games in one maze are a small test.
#
# **To enter a tournament, hand in this notebook.** It already has the two names that a tournament
# looks for, `pacman_agent` and `ghosts_agent`. There, the library's `forage` is used in place of
# yours. A move may take 5,000 calls of `after`, so you can raise the budget. Your ghosts also still
# chase her when they are edible. You can correct that in `her_value`: `ghost.edible` is the ticks left.
#
# ## Forward pruning
#
# To search deeper still, GreenTea stopped trying some moves at all. That is **forward pruning**:
#
# - **Far ghosts**, over 100 steps away, just approach.
# - **Her turns** back are allowed only at junctions and next to big pills.
# - She never enters a corridor with an **oncoming** ghost.
#
# ### Predict
#
# We switch each of these off in turn. Which one was giving the most depth? Choose `"far ghosts"`,
# `"her turns"` or `"oncoming"`.

# %%
best_saving = "her turns"  # SOLUTION
check("best_saving", best_saving)

# %% tags=["spoiler"]
from coursekit.games.pacman import Restrictions, Settings, greentea


def without(**changes):
    return greentea(she=False, settings=Settings(Restrictions(**changes)))


teams = {
    "GreenTea": without(),
    "no far ghosts rule": without(far=math.inf),
    "no rule on her turns": without(junctions_only=False),
    "no oncoming rule": without(avoid_oncoming=False),
    "with alpha-beta": searching(she=False, restrictions=Restrictions()),
}
pacman.compare_depths(teams, Budget(work=100_000))

# %% [markdown]
# Notice that the oncoming rule adds almost nothing here, since such a line soon ends in a capture
# anyway. The last bar has his three rules and the same budget, plus pruning and ordering like yours.
# Unlike alpha-beta, forward pruning is a risk: a move that is never tried may be the only one that
# works.
#
# ## Compiling
#
# Those searches are compiled. They are written in a simple kind of Python that a package called numba
# turns into machine code, and they handle far more positions than yours. Your own evaluation function
# can run in there too, if it uses only numbers, lists, loops and helper functions.


# %%
def keep_away(maze, position):
    nearest = 100
    for ghost in position.ghosts:
        nearest = min(nearest, maze.distance[position.pacman, ghost.node])
    return nearest


hunters = searching(she=False, evaluation=coursekit.compile(keep_away), work=20_000)
coursekit.play("pacman", "starter", hunters, ticks=200, title="Minimising keep_away")

# %% [markdown]
# Notice the depth at the bottom. Try `elbow_room` in place of `keep_away`. If a line cannot be
# compiled, you are told which, and why.
#
# ## What you have built
#
# | Method | Changes the value at a given depth? | Gives |
# |---|---|---|
# | Alpha-beta and move ordering | Never | Depth |
# | Iterative deepening | Never | An answer on time |
# | Forward pruning | Sometimes | Much more depth |
# | Compiling | Never | Speed, and so some depth |
# | An evaluation function | Yes | A guess about what is beyond the horizon, which must be tested |
#
# ## Challenge: a better evaluation function
# *Homework. Allow 25 minutes.*
#
# `elbow_room` did not help her. Write a function that does. She searches only **4** ticks ahead with
# it, in the yard, and three ghosts search 8. The search deals with captures, so return a number that
# says how safe a position is: higher is better for her.
#
# There are 30 chases of 150 ticks, and a point each for living through **14**, **18** and **22**.
# With `elbow_room` she lives through about 7, with `return 0` about 9, and with our solution about
# **27**.
#
# `maze.junctions` lists the junctions' nodes. The fourth ghost stays in the lair, 9,999 steps from
# every node. The marks do not depend on compiling.
#
# In a class we also play unseen chases, and you keep a point if your score there is within **7** of
# its target.
#
# <!-- hints: breathing_space -->


# %%
def breathing_space(maze, position):
    """How safe she is."""
    # BEGIN SOLUTION
    total = 0
    for junction in maze.junctions:
        row, lead = maze.distance[junction], 4
        for ghost in position.ghosts:
            lead = min(lead, row[ghost.node] - row[position.pacman] - 2)
        total += max(0, lead)
    return total
    # END SOLUTION


# %% [markdown] explains="breathing_space"
# This is territory without the waves: her lead to each junction, read from the table. It sees a trap
# closing twenty ticks off, which is how a search of four ticks can beat one of eight. The champion
# measures such leads too, and a neural network turns them into a guess at the danger.

# %%
check("breathing_space", breathing_space)

# %% [markdown]
# Here is the first experiment again, with your new function.

# %%
all_three = evaluations | {"breathing_space": check.mine("breathing_space")}
pacman.compare_evaluations(all_three)

# %% [markdown]
# Notice that this one does help her, with the same four ticks of search.

# %%
check.progress()

# %% [markdown]
# Next: [A\* search in a physics simulator](10_physics.ipynb), where A\* learns to run and jump.
#
# ## Further reading
#
# - Russell and Norvig, *Artificial Intelligence: A Modern Approach*, 4th edition, the chapter
#   "Adversarial Search and Games". See its sections on move ordering, evaluation functions, cutting off
#   search and forward pruning.
# - Millington, *AI for Games*, the chapters "Board Games", for iterative deepening, and "Execution
#   Management", for anytime algorithms.
