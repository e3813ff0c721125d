# %% [markdown]
# # 17 · Monte Carlo tree search
#
# *Good play from random games*
#
# Minimax needs somebody to tell it what an unfinished position is worth. For the board game Go, nobody
# could write that down well, and for forty years Go programs were weak. Then, in 2006, they began to
# judge positions in a way that sounds like a joke: **finish the game at random, and see who wins.**
#
# The player below has been told the rules of paper football, and nothing else. It does not even know
# which way the goal is. **How can games between two fools tell you what a good player should do?**
#
# *About 85 minutes. You need the football and the minimax of lesson 5.*

# %%
import math
from random import Random
from statistics import fmean

import coursekit
from coursekit.algorithms import Node, as_tree, flat_monte_carlo, mcts_agent
from coursekit.labs import football
from coursekit.views import charts

check = coursekit.lesson("17")
football.get_ready()

# %%
small_pitch = coursekit.make("football", "6x6")
title = "Random games (blue) against careful"
coursekit.play(small_pitch, mcts_agent(small_pitch), "careful", seed=1, title=title)

# %% [markdown]
# Notice that it finds the bounces. The same code plays **dots and boxes**. You draw one line in a turn.
# If that closes a box, the box is yours and you must move again. Most boxes wins. Try it.

# %%
four_boxes = coursekit.make("boxes", "2x2")
coursekit.play(four_boxes, "me", mcts_agent(four_boxes))

# %% [markdown]
# Could you have written an evaluation for that game? Counting boxes tells you nothing in the first half,
# and the first half decides it.
#
# ## Rollouts
#
# All of today's code sees a game through a **position** with four parts. `as_tree` makes one from any
# game in which two players take turns, and a football state is one already.
#
# | Part | Meaning |
# |---|---|
# | `position.moves` | The legal moves. There are none when the game is over |
# | `position.player` | Who moves: 0 for blue, 1 for orange. One player may move several times in a row |
# | `position.after(move)` | The next position |
# | `position.winner` | At the end: 0, 1, or `None` for a draw |
#
# As in lesson 5, every value is **for blue**: 1 for blue's win, −1 for orange's, and 0 for a draw.
# Playing random moves to the end of the game is a **rollout**.
#
# ### Exercise 1: a rollout
# *Warm-up, about 6 minutes.*
#
# Play random moves until the game is over, and return its value for blue. It may be over already. Take
# every random choice from `rng`, which is a `random.Random`.
#
# <!-- hints: rollout -->


# %%
def rollout(position, rng):
    """The value for blue of one random finish."""
    # BEGIN SOLUTION
    while position.moves:
        position = position.after(rng.choice(position.moves))
    return {0: 1, 1: -1, None: 0}[position.winner]
    # END SOLUTION


# %% [markdown] explains="rollout"
# The winner is a player's number, and not a value: blue is player 0, and blue's win is worth 1. The loop
# tests before it moves, so a game that is over already needs no special case.

# %%
check("rollout", rollout)

# %% [markdown]
# One rollout is only noise. Here is the mean of 1,000, for each of blue's first moves.

# %%
my_rollout, rng = check.mine("rollout"), Random(0)


def mean_results(position):
    return {
        move: fmean(my_rollout(position.after(move), rng) for _ in range(1000))
        for move in position.moves
    }


kickoff = small_pitch.pitch.kickoff()
football.show(kickoff, mean_results(kickoff))

# %% [markdown]
# Notice that the moves towards the top goal do best. The idea "forwards is good" came out of the noise.
# Estimating something from random trials is called a **Monte Carlo** method, after the casino.
#
# So why not play the move with the best mean? That is **flat Monte Carlo**. Here is what it does.

# %%
trap = kickoff.play("5 7 5")
football.show(trap, mean_results(trap))

# %%
blunder = trap.after(flat_monte_carlo(trap, 2000, rng))
football.show(blunder, line=blunder.shot(), caption="Its move, and orange's answer.")

# %% [markdown]
# Notice that it prefers the move that loses at once. Orange can now score, but only by the right
# bounces, and a random orange seldom finds them. More rollouts would only make it more sure of the
# wrong move, because it takes a *mean* where minimax takes a *minimum*.
#
# We need rollouts that slowly stop being random: in each position, they should try good moves more
# often. But we do not know which moves are good until we have tried them. That problem is famous.
#
# ## Explore or exploit?
#
# A **bandit** is a row of slot machines, or **arms**. Each pays with its own secret chance. You have
# 1,000 pulls. To **exploit** is to pull the arm that has paid best so far. To **explore** is to pull
# another, in case it was only unlucky.
#
# After $n$ pulls, an arm's mean is wrong by roughly $1 / \sqrt{n}$. So be an optimist: give every arm
# the best value that it could still reasonably have, and pull the highest. If you are right, you win.
# If you are wrong, $n$ grows, and the false hope shrinks. That value is the **upper confidence bound**:
#
# $$\text{UCB} = \text{mean} + c \, \sqrt{\frac{\ln N}{n}}$$
#
# $N$ counts the pulls of all the arms. Its logarithm grows very slowly but never stops, so no arm is
# given up for ever. The constant $c$ says how curious you are.
#
# ### Exercise 2: the upper confidence bound
# *About 4 minutes.*
#
# `tries` is $n$, and `total` is $N$. An arm that has never been tried could be anything, so its bound
# is `math.inf`.
#
# <!-- hints: upper_bound -->


# %%
def upper_bound(mean, tries, total, c):
    """The most that this arm may reasonably be worth."""
    # BEGIN SOLUTION
    if tries == 0:
        return math.inf
    return mean + c * math.sqrt(math.log(total) / tries)
    # END SOLUTION


# %% [markdown] explains="upper_bound"
# The infinity makes every arm be tried once before any is tried twice. The test comes first, because
# `total` may be 0 as well, and 0 has no logarithm.

# %%
check("upper_bound", upper_bound)

# %% [markdown]
# ### Exercise 3: playing a bandit
# *About 10 minutes.*
#
# The arms are numbered from 0 to `arms - 1`, and `pull(arm)` gives one reward. Make `rounds` pulls.
# Each time, pull the arm with the highest bound, where `total` is the number of pulls **so far**. If
# several are highest, take any. Return a list that says how often you pulled each arm.
#
# <!-- hints: play_bandit -->


# %%
def play_bandit(pull, arms, rounds, c):
    """How often each arm is pulled by an optimist."""
    # BEGIN SOLUTION
    tries, means = [0] * arms, [0] * arms
    for total in range(rounds):
        arm = max(range(arms), key=lambda a: upper_bound(means[a], tries[a], total, c))
        tries[arm] += 1
        means[arm] += (pull(arm) - means[arm]) / tries[arm]
    return tries
    # END SOLUTION


# %% [markdown] explains="play_bandit"
# This is UCB1. It keeps a running mean, although a sum for each arm would do as well. There is no
# random choice in it anywhere: all its exploring comes from optimism.

# %%
check("play_bandit", play_bandit)

# %% [markdown]
# ### Predict
#
# Five arms pay 1 with the chances below, and otherwise 0. Your **regret** is how much less you can
# expect than if you had always pulled the best. Which $c$ has the least regret after 1,000 pulls: 0, 0.5,
# 1.4 or 10? Give a number.

# %%
best_curiosity = 0.5  # SOLUTION
check("best_curiosity", best_curiosity)

# %% tags=["spoiler"]
my_bandit, chances = check.mine("play_bandit"), [0.2, 0.3, 0.4, 0.5, 0.7]


def regret(c):
    tries = my_bandit(lambda arm: int(rng.random() < chances[arm]), 5, 1000, c)
    return sum(n * (0.7 - chance) for n, chance in zip(tries, chances, strict=True))


regrets = {f"c = {c}": [regret(c) for _ in range(60)] for c in (0, 0.5, 1.4, 10)}
charts.compare({"Regret after 1,000 pulls": regrets})

# %% [markdown]
# Notice the dots at $c = 0$. It is either perfect or terrible, because it stays for ever with the first
# arm that pays. A curious player never has a perfect day, and never a very bad one. The best $c$ grows
# with the size of the rewards. Our games pay from −1 to 1, and there we shall use 1.4.
#
# ## A bandit in every position
#
# Now the idea of the lesson. Choosing a move is a bandit whose arms are the moves. Pulling an arm leads
# to the opponent's position, which is another bandit, and so on. We keep these bandits in a tree of
# **nodes**:
#
# | Part | Meaning |
# |---|---|
# | `Node(position)` | Makes a node with no visits |
# | `node.position` | Its position |
# | `node.children` | A dictionary from each move that has been tried to its node |
# | `node.visits`, `node.total` | How many rollouts went through it, and the sum of their values, for blue |
# | `node.mean` | `total / visits` |
#
# One **simulation** has four steps.
#
# 1. **Select.** Start at the root. While the node has moves, and all of them have been tried, go to the
#    child with the highest bound.
# 2. **Expand.** Unless the game is over, try one new move, add its node to the tree, and go there.
# 3. **Roll out** from where you are. The rollout's positions are not kept.
# 4. **Back up** the result, into every node on the way from the root.
#
# ### Exercise 4: select
# *About 7 minutes.*
#
# Return the child **node** with the highest bound. Every child has been visited. Take $N$ from
# `node.visits`. The values are for blue, but orange is an optimist too, and hopes for *low* ones.
#
# <!-- hints: select_child -->


# %%
def select_child(node, c):
    """The most promising child, for the player who chooses."""
    # BEGIN SOLUTION
    sign = 1 if node.position.player == 0 else -1
    return max(
        node.children.values(),
        key=lambda child: upper_bound(sign * child.mean, child.visits, node.visits, c),
    )
    # END SOLUTION


# %% [markdown] explains="select_child"
# Only the mean changes its sign. The bonus is added for both players, since both want to try what they
# know little about. The sign comes from the *parent's* player, who is the one choosing.

# %%
check("select_child", select_child)

# %% [markdown]
# ### Exercise 5: back up
# *About 3 minutes.*
#
# `path` is a list of nodes, from the root down. Count one more visit, with this `value` for blue, in
# each of them. Return nothing.
#
# <!-- hints: back_up -->


# %%
def back_up(path, value):
    """Add one result to every node on the path."""
    # BEGIN SOLUTION
    for node in path:
        node.visits += 1
        node.total += value
    # END SOLUTION


# %% [markdown] explains="back_up"
# Many books change the sign at each level. That is wrong in both of today's games, where a player may
# move twice in a row. Keeping every value for blue avoids the trouble.

# %%
check("back_up", back_up)

# %% [markdown]
# ### Exercise 6: the whole search
# *The main exercise, about 18 minutes.*
#
# Make a root, run the four steps `simulations` times, and return the root. In step 2, choose the new
# move with `rng`. If selection ends where the game is over, there is nothing to add, but the result
# is still backed up. This algorithm is **UCT**: upper confidence bounds applied to trees.
#
# <!-- hints: uct -->


# %%
def uct(position, simulations, rng, c=1.4):
    """The root of a tree that has grown for so many simulations."""
    # BEGIN SOLUTION
    root = Node(position)
    for _ in range(simulations):
        node, path = root, [root]
        while node.children and len(node.children) == len(node.position.moves):
            node = select_child(node, c)
            path.append(node)
        untried = [move for move in node.position.moves if move not in node.children]
        if untried:
            move = rng.choice(untried)
            node.children[move] = Node(node.position.after(move))
            path.append(node.children[move])
        back_up(path, rollout(path[-1].position, rng))
    return root
    # END SOLUTION


# %% [markdown] explains="uct"
# A finished game has no moves and no children, so `node.children and` is what stops the loop there.
# Each simulation adds at most one node, so the tree grows only where the search keeps going.

# %%
check("uct", uct)

# %% [markdown]
# Here is your search in the position that trapped flat Monte Carlo. Each branch is as wide as its
# share of the visits.

# %%
my_uct = check.mine("uct")
football.watch_tree(trap, my_uct, simulations=2000)

# %% [markdown]
# Play it from the start. Notice that move 3, the blunder, gets a good share at first. Then orange's
# bandits find the goal, and go there again and again. The mean of move 3 falls, and blue's bandit turns
# away. **The mean moves towards the minimum**, with no `min` in the code.
#
# Notice too how lopsided the tree is. Minimax searches every line equally deep. UCT goes deep where
# both players are playing well, and hardly looks at the rest.
#
# ### Exercise 7: a whole agent, for any game
# *About 6 minutes.*
#
# An agent is given the game's `state`, and `as_tree(game, state)` turns that into a position. Search
# it, and return the **move** whose child has the most visits. That is safer than the best mean, which
# may come from two lucky rollouts.
#
# <!-- hints: tree_agent -->


# %%
def tree_agent(game, simulations):
    """An agent for either side of this game."""
    rng = Random(0)

    def agent(state):
        # BEGIN SOLUTION
        root = uct(as_tree(game, state), simulations, rng)
        return max(root.children, key=lambda move: root.children[move].visits)
        # END SOLUTION

    return agent


# %% [markdown] explains="tree_agent"
# Visits need no sign. Whoever is choosing, the search has gone most often where that player does best.

# %%
check("tree_agent", tree_agent)

# %%
my_agent, boxes = check.mine("tree_agent"), coursekit.make("boxes", "3x2")
coursekit.play(boxes, my_agent(boxes, 1000), "grabber", title="Your UCT (blue)")

# %% [markdown]
# Its opponent, `grabber`, takes every box that it can, and tries not to offer any. Notice whether your
# agent ever *gives* a box away on purpose.
#
# UCT can be stopped at any moment, and more thought makes it better. How much better?

# %%
efforts = [10, 30, 100, 300]
agents = {str(n): my_agent(small_pitch, n) for n in efforts}
coursekit.compare(small_pitch, agents, ["noisy", "careful"], games=12)

# %% [markdown]
# The rows are numbers of simulations. Notice that it needs hundreds, just to be a match for a rule
# of three lines that heads for the goal. Knowing nothing has a price.
#
# ## Where it fails
#
# ### Predict
#
# With enough simulations, UCT's choice is always minimax's. Now it has 300 of them against a minimax
# that looks only **one turn** ahead. How many of 12 games does UCT win? Give a number.

# %%
wins_against_minimax = 1  # SOLUTION
check("wins_against_minimax", wins_against_minimax)

# %% tags=["spoiler"]
from coursekit.games.football import minimax_agent

shallow = {"minimax, one turn": minimax_agent(depth=1)}
coursekit.compare(small_pitch, {"UCT": my_agent(small_pitch, 300)}, shallow, games=12)

# %% [markdown]
# Notice that 300 is far from "enough". One turn of football can be ten bounces long, with a single
# winning line among thousands. Minimax checks every one. UCT must find the line by luck before it can
# believe in it, and its rollouts know nothing about keeping a position safe.
#
# | Step | What it knows today | What would be better |
# |---|---|---|
# | Select | Every new move is equally promising | A guess at which moves deserve a look |
# | Roll out | Both players are fools | A guess at who is really winning |
#
# The next lesson gets both guesses from a network, and gets the network from the search.
#
# ## Challenge: in the dark
# *Homework. Allow 25 minutes.*
#
# You are given positions from 100 games that you have never seen, and whose rules are secret. You can
# use only `moves`, `player`, `after` and `winner`. In each position exactly one move wins, and several
# of the others are traps that look good in random games. Return the move that you would play.
#
# For each position you may call `after` at most `budget` times, which is 1,800. Go over, and that
# position is lost. Some games are short and some are long, so no one number of simulations suits them all.
# (A simulation that ends at a finished game in the tree costs nothing. If you count the calls as you go,
# limit the number of simulations too.)
#
# There is a point each for finding **62%**, **74%** and **81%** of the winning moves. Our solution finds
# about **90%**. In a class we also try unseen games, and you keep a point if your percentage there is
# within **12** of its target.
#
# <!-- hints: in_the_dark -->


# %%
def in_the_dark(position, budget, rng):
    """The best move that so many calls of `after` can find."""
    # BEGIN SOLUTION
    length, end = 0, position
    while end.moves:
        length, end = length + 1, end.after(rng.choice(end.moves))
    root = uct(position, budget // length - 1, rng, c=1.2)
    return max(root.children, key=lambda move: root.children[move].visits)
    # END SOLUTION


# %% [markdown] explains="in_the_dark"
# One rollout measures the game, and a simulation never costs more than one whole game. That is enough
# here, since all the lines of one game are equally long. In general, count the calls as you make them.
# Kocsis and Szepesvári first tested UCT on random trees like these.

# %%
check("in_the_dark", in_the_dark)

# %%
check.progress()

# %% [markdown]
# ## Further reading
#
# - Russell and Norvig, *Artificial Intelligence: A Modern Approach*, 4th edition: the section "Monte
#   Carlo Tree Search", in the chapter on games.
# - Sutton and Barto, *Reinforcement Learning: An Introduction*, 2nd edition: the chapter "Multi-armed
#   Bandits".
# - Kocsis and Szepesvári, "Bandit based Monte-Carlo Planning", which introduced UCT.
#
# Next: [Self-play and AlphaZero](18_self_play.ipynb).
