# %% [markdown]
# # 19 · Deep Q-learning
#
# *A bug that still learns*
#
# Q-learning keeps a number for every state and action. Pac-Man's small yard has about ninety pills,
# each eaten or not, so it has more states than a table could ever hold. In 2013, researchers put a
# neural network in place of the table, and it learnt to play Atari games. They called it a **deep
# Q-network**, or **DQN**.
#
# The idea takes one line. The trouble is that a wrong DQN does not crash. It just learns a little worse,
# and you cannot tell whether the cause is a bug or bad luck. **How do you make a network learn from its
# own guesses, and how can you be sure that your code does so?**
#
# *About 90 minutes. You need Q-learning from lesson 16, and the networks and NumPy of lesson 14.*

# %%
import numpy as np

import coursekit
from coursekit.algorithms import PROBES, Memory, Network, probed
from coursekit.labs import pacman
from coursekit.views import charts

check = coursekit.lesson("19")
pacman.get_ready()

# %% [markdown]
# First, see how long you last in the yard, with the arrow keys. There are three ghosts, and no power pills.

# %%
pacman.play("starter", on="yard")

# %% [markdown]
# Now give a network a few seconds. It begins with random weights, and is told only its rewards.

# %%
quick = coursekit.train("pacman", "dqn", steps=190_000)
pacman.show_values(quick)

# %% [markdown]
# Notice the numbers round Pac-Man, who is our firefly. Each is the network's $Q$ for going that way.
# Pause when a ghost is near, and see how the number on its side falls.
#
# ## Many games at once
#
# NumPy is quick only on large arrays. So we play 64 games together, and every array has a row for each.

# %%
world = quick.world(seed=0)
seen = world.seen
rewards, reached, terminal, ended = world.step(np.ones(64, int))  # all go right
print("observations", seen.shape, " values", quick.network(seen).shape)
print("rewards", rewards.shape, " reached", reached.shape, " terminal", terminal.shape)

# %% [markdown]
# An observation is 37 numbers, such as how near the nearest pill and ghost are in each direction. The
# network gives five values: for up, right, down, left and carrying on. A pill is worth 0.1, and being
# caught −1. A step gives four arrays:
#
# | Array | Meaning, for each game |
# |---|---|
# | `rewards` | What the action earned |
# | `reached` | The observation that it led to |
# | `terminal` | True if nothing more can be earned from there. Here, she was caught |
# | `ended` | True if the episode stopped, for that reason *or* because our time limit came |
#
# A game that is over begins again at once. So `world.seen` may then show a new game, and differ from
# `reached`. Remember that, and remember the difference between the last two rows.
#
# ### Exercise 1: exploring, in every game at once
# *Warm-up, about 7 minutes.*
#
# `values` has a row for each game, and a column for each action. Return an array with an action for each
# game. With the chance `epsilon` it is any action, and otherwise the one with the highest value. Each
# game has its own luck. `rng` is a NumPy generator: `rng.random(n)` gives `n` numbers between 0 and 1,
# and `rng.integers(k, size=n)` gives `n` whole numbers below `k`.
#
# <!-- hints: explore -->


# %%
def explore(values, epsilon, rng):
    """An action for each game: usually the best, and sometimes any."""
    # BEGIN SOLUTION
    games, actions = values.shape
    is_curious = rng.random(games) < epsilon
    return np.where(
        is_curious, rng.integers(actions, size=games), values.argmax(axis=1)
    )
    # END SOLUTION


# %% [markdown] explains="explore"
# In NumPy it is quicker to work out both choices for every game, and then pick, than to use an `if`.
# Each game tosses its own coin, so that the games of a batch stay different.

# %%
check("explore", explore)

# %% [markdown]
# ## From an update to a loss
#
# A table moves one entry towards the **target** $y = r + \gamma \max_{a'} Q(s', a')$. A network has no
# entries to move. But it can go downhill on a loss, so we write one that is lowest at the target:
#
# $$\text{loss} = \tfrac{1}{2} \big(Q(s, a) - y\big)^2$$
#
# The bracket is the **temporal-difference error**, or TD error, and this is the **TD loss**.
#
# ### Exercise 2: the targets
# *About 6 minutes.*
#
# `next_values` has a row of values for each reached state. Return an array with each step's target. Where
# `terminal` is true there is no future, and the target is just the reward.
#
# <!-- hints: td_targets -->


# %%
def td_targets(rewards, next_values, terminal, discount):
    """What each step's action now seems to be worth."""
    # BEGIN SOLUTION
    return rewards + discount * np.where(terminal, 0, next_values.max(axis=1))
    # END SOLUTION


# %% [markdown] explains="td_targets"
# A table gives 0 for a terminal state, because nothing is ever written there. A network gives *some*
# number for any input, so you must cut it off yourself.

# %%
check("td_targets", td_targets)

# %% [markdown]
# A `Network` is lesson 14's perceptron, with no tanh at the end, so its outputs can be of any size.
# `network(inputs)` gives its outputs, and it does the back-propagation for you. You call
# `network.learn(inputs, slopes)`, where `slopes` says how the loss changes with each *output*, and it
# takes one step downhill.
#
# The slope of $\tfrac{1}{2}(Q - y)^2$ is $Q - y$. We treat $y$ as a fixed number. And a step tells us
# nothing about the actions that were not taken, so their slopes are 0.
#
# ### Exercise 3: the slopes of the TD loss
# *About 8 minutes.*
#
# Return a new array of the same shape as `values`. In each row, only the column of the action that was
# taken is not 0. Do not change the arguments.
#
# <!-- hints: td_slopes -->


# %%
def td_slopes(values, actions, targets):
    """The slope of each step's loss, for each of the network's outputs."""
    # BEGIN SOLUTION
    rows, slopes = np.arange(len(values)), np.zeros(values.shape)
    slopes[rows, actions] = values[rows, actions] - targets
    return slopes
    # END SOLUTION


# %% [markdown] explains="td_slopes"
# `values[rows, actions]` takes one entry from each row. `values[:, actions]` looks similar, but takes a
# whole column for each action. It is the commonest bug in DQN, and it often raises no error.

# %%
check("td_slopes", td_slopes)

# %% [markdown]
# ## When states share their weights
#
# A network differs from a table in one more way. Changing one weight changes the value of *every* state,
# including the one that the target came from. Take a network with one weight $w$, and two states whose
# values are $w$ and $2w$. The first leads to the second, with no reward. No reward is ever paid, so the
# true values are 0. We train on that one step, again and again, starting from $w = 1$. The discount is 0.9.
#
# ### Predict
#
# What does $w$ do? Choose `"falls to 0"`, `"stays"` or `"grows for ever"`.

# %%
fate_of_w = "grows for ever"  # SOLUTION
check("fate_of_w", fate_of_w)

# %% tags=["spoiler"]
lines = {}
for name, share in (("the target is w itself", 1), ("the target follows slowly", 0.02)):
    w, slow_w, lines[name] = 1.0, 1.0, []
    for _ in range(50):
        lines[name].append(w)
        w -= 0.1 * (w - 0.9 * 2 * slow_w)
        slow_w += share * (w - slow_w)
charts.curves("updates", range(50), {"w": lines})

# %% [markdown]
# Notice the line that runs away. Each update raises the value towards its target, and so raises the
# target by 1.8 times as much. The other line uses a slow *copy* of the weight for its targets. It still
# drifts, but so slowly that other steps would have time to correct it.
#
# That copy is the **target network**. The one that learns is the **online network**.
#
# ### Exercise 4: the target network
# *About 4 minutes.*
#
# `network.parameters` is one array of all its weights, and you may assign to it. Move each of the
# target's parameters a `share` of the way to the online one. Return nothing, and leave `online` as it is.
#
# <!-- hints: follow -->


# %%
def follow(target, online, share):
    """Make the target network a little more like the online one."""
    # BEGIN SOLUTION
    target.parameters += share * (online.parameters - target.parameters)
    # END SOLUTION


# %% [markdown] explains="follow"
# The first DQN copied all the weights once in 10,000 updates. Following a little at every step does the
# same job with no sudden jumps.

# %%
check("follow", follow)

# %% [markdown]
# ## Replay
#
# Those "other steps" must come from somewhere. One game gives long runs of steps that are nearly the
# same. So we keep the latest 20,000 steps in a **replay memory**, and learn from random ones. Q-learning
# is off-policy, so it does not mind that an older network chose them.
#
# The memory is a **ring buffer**: arrays of a fixed size, in which the writing goes round and round.
# Step number $k$, counting from 0, goes in row `k % capacity`.
#
# | Part | Meaning |
# |---|---|
# | `memory.arrays` | A list of five arrays: `seen`, `actions`, `rewards`, `reached` and `terminal` |
# | `memory.capacity` | How many rows each has |
# | `memory.count` | How many steps have *ever* been stored. It may be far more than the capacity |
#
# ### Exercise 5: storing steps
# *About 8 minutes.*
#
# `steps` has five arrays in the same order, with a row for each game. Write those rows into the memory,
# and add to its count. They may pass the end of the arrays, but are never more than the capacity.
#
# <!-- hints: store -->


# %%
def store(memory, steps):
    """Write the new steps over the oldest."""
    # BEGIN SOLUTION
    places = (memory.count + np.arange(len(steps[0]))) % memory.capacity
    for array, rows in zip(memory.arrays, steps, strict=True):
        array[places] = rows
    memory.count += len(places)
    # END SOLUTION


# %% [markdown] explains="store"
# An array of places goes round the end by itself, where a slice would have to be cut in two. The count
# is never wrapped, so that `recall` can tell whether the memory is full.

# %%
check("store", store)

# %% [markdown]
# ### Exercise 6: recalling steps
# *About 5 minutes.*
#
# Choose `size` of the stored steps at random. A step may come twice. Return a list of five arrays, as in
# `store`. The memory may not be full yet.
#
# <!-- hints: recall -->


# %%
def recall(memory, size, rng):
    """A random batch of the steps that are remembered."""
    # BEGIN SOLUTION
    places = rng.integers(min(memory.count, memory.capacity), size=size)
    return [array[places] for array in memory.arrays]
    # END SOLUTION


# %% [markdown] explains="recall"
# The places are drawn once, for all five arrays. Otherwise each action would get some other step's reward.

# %%
check("recall", recall)

# %% [markdown]
# ## The whole learner
#
# ### Exercise 7: deep Q-learning
# *The main exercise, about 15 minutes.*
#
# Join your pieces. Do all of this `steps` times:
#
# 1. Choose actions from the online network's values for `world.seen`, and step the world.
# 2. Store what happened.
# 3. Recall 256 steps. Work out their targets, with the **target** network.
# 4. Let the online network learn from them.
# 5. Let the target network follow, by a share of 0.02.
#
# <!-- hints: dqn_round -->


# %%
def dqn_round(online, target, memory, world, epsilon, rng, steps=500, discount=0.97):
    """Play, remember and learn, so many times."""
    # BEGIN SOLUTION
    for _ in range(steps):
        seen = world.seen
        actions = explore(online(seen), epsilon, rng)
        rewards, reached, terminal, _ = world.step(actions)
        store(memory, (seen, actions, rewards, reached, terminal))

        seen, actions, rewards, reached, terminal = recall(memory, 256, rng)
        targets = td_targets(rewards, target(reached), terminal, discount)
        online.learn(seen, td_slopes(online(seen), actions, targets))
        follow(target, online, 0.02)
    # END SOLUTION


# %% [markdown] explains="dqn_round"
# `ended` is not used at all. Our time limit is no part of the game, and she cannot see it coming, so the
# state in which it stops her still has a future.

# %%
check("dqn_round", dqn_round)

# %% [markdown]
# ## Probe worlds
#
# That check did not play Pac-Man. A bad score there could have twenty causes. It used **probe worlds**:
# games so small that we know every true value, and each needs just one thing more to work. Each has two
# actions, and the rooms 0 and 1. The discount is 0.5.
#
# | Probe | Its rule | True values | It tests |
# |---|---|---|---|
# | one reward | Any action pays 1, and ends the game | 1 | The loss, and exploring |
# | two rooms | The same, but one room pays −1 | −1 or 1 | That each reward stays with its observation |
# | two actions | One action pays −1, and the other 1 | −1 or 1 | That the right output learns |
# | late reward | Room 0 leads to room 1, where an action pays 0 or 2 | 1 in room 0 | Targets |
# | time limit | Room 1 pays 1 for ever, but we stop early | 1 in room 0, 2 in room 1 | `terminal` |
#
# Here is your learner, beside two with a bug in them.

# %%
my_round = check.mine("dqn_round")


def frozen_target(online, target, memory, world, epsilon, rng, steps, discount):
    for _ in range(steps):  # only a copy follows, and it is thrown away
        my_round(online, target.copy(), memory, world, epsilon, rng, 1, discount)


def ends_at_the_limit(online, target, memory, world, *others):
    step = world.step
    world.step = lambda actions: (then := step(actions))._replace(terminal=then.ended)
    my_round(online, target, memory, world, *others)


def error(probe, loop):
    learnt = probed(probe, loop)
    return max(
        abs(np.subtract(learnt[room], probe.truth[room])).max() for room in learnt
    )


loops = {"yours": my_round, "frozen target": frozen_target, "ended": ends_at_the_limit}
errors = {
    n: {p.name: [round(error(p, f), 1)] for p in PROBES} for n, f in loops.items()
}
charts.compare({f"Error: {name}": row for name, row in errors.items()}, xlim=(0, 1.2))

# %% [markdown]
# An error of 0.1 is normal. Notice that each bug has its own fingerprint. The *first* probe that fails
# tells you where to look. When you write a learner of your own, write its probes first.
#
# ## Pac-Man
#
# `coursekit.train` calls your round again and again. It lowers `epsilon` from 1 to 0.1 as it goes. You may
# stop it with the ■ button, and run the cell again to carry on.

# %%
mine = coursekit.train("pacman", "dqn", loop=my_round, steps=380_000)

# %% [markdown]
# Notice that the score rises more and more slowly. But she still makes one move in ten at random.
# A fair test has no random moves. `starter` is a player that was written by a programmer: it runs from
# near ghosts, and otherwise goes to the nearest pill.

# %%
players = {"your network": mine, "starter": "starter"}
coursekit.compare("pacman", players, "starter", map="yard", ticks=1500, games=12)

# %% [markdown]
# Notice that she has cleared the yard, and begun it again. Nobody told her what a ghost is.
#
# ### Predict
#
# Now we take away her replay memory. She learns only from the latest step of each of the 64 games. After
# the same training, is her score `"about the same"` or `"far lower"`?

# %%
without_replay = "about the same"  # SOLUTION
check("without_replay", without_replay)

# %% tags=["spoiler"]
forgetful = coursekit.train(
    "pacman",
    "dqn",
    loop=lambda a, b, _, *others: my_round(a, b, Memory.empty(64, 37), *others),
    steps=380_000,
)
coursekit.compare(
    "pacman",
    {"replay": mine, "none": forgetful},
    "starter",
    map="yard",
    ticks=1500,
    games=12,
)

# %% [markdown]
# Notice how little it matters. Replay has two jobs. One is to mix the steps, and 64 separate games do that
# already. The other is to use each step many times, and here new steps cost almost nothing. With one real
# robot, both jobs are vital. Test a trick before you trust it.
#
# ## Outside the yard
#
# Her inputs are the same in any maze. But the harbour has power pills, after which ghosts can be eaten.

# %%
coursekit.compare("pacman", players, "starter", map="harbour", ticks=1500, games=12)

# %% [markdown]
# Notice that she survives in a maze that she has never seen, which no table could do. But she has lost
# her lead. The inputs for edible ghosts were always 0 in the yard, so their weights are still the random
# ones that she was born with.
#
# | Piece | Without it |
# |---|---|
# | The TD loss | A network has no way to take a Q-learning step |
# | The target network | The targets may run away as fast as the values chase them |
# | Replay | Each step is used once, together with its near twins |
# | Probe worlds | You cannot tell a bug from bad luck |
#
# DQN needs a `max` over its actions, so it must be able to list them. A steering wheel has no such list.
# That is the next lesson.
#
# ## Challenge: an expensive machine
# *Homework. Allow 25 minutes.*
#
# Here is a machine that you know nothing about. It has 5 inputs and 3 actions, and it runs 16 games at
# once. Each game lasts 6 steps, and then pays 1 or −1. The machine is expensive: you may call `step` only
# **120** times, and `world.left` counts them down. Thinking is free, within reason.
#
# Return a `Network` whose highest output wins. `Network([5, 32, 32, 3], rng, rate=0.001)` makes one, and
# `network.copy()` another. `Memory.empty(2000, 5)` has room for every step that you will see.
#
# There is a point each for winning **60%**, **74%** and **85%** of 1,000 new games. Our solution wins
# about **97%**. In a class we also try unseen machines, and you keep a point if your percentage there is
# within **15** of its target.
#
# <!-- hints: quick_study -->


# %%
def quick_study(world, rng):
    """A network of action values, learnt from very few steps."""
    # BEGIN SOLUTION
    online, memory = Network([5, 64, 64, 3], rng, rate=0.003), Memory.empty(2000, 5)
    target = online.copy()
    while world.left:
        dqn_round(online, target, memory, world, 0.4, rng, steps=6, discount=0.9)
        online.rate = 0.003 if world.left else 0.0005
        for _ in range(100 if world.left else 500):
            seen, actions, rewards, reached, terminal = recall(memory, 128, rng)
            targets = td_targets(rewards, target(reached), terminal, 0.9)
            online.learn(seen, td_slopes(online(seen), actions, targets))
            follow(target, online, 0.05)
    return online
    # END SOLUTION


# %% [markdown] explains="quick_study"
# This is replay's second job. There are about twenty updates for each real step, so every step is studied
# more than a hundred times. The machine is a hand that catches a falling ball in a wind, and in half of the
# games its controls are reversed.

# %%
check("quick_study", quick_study)

# %%
check.progress()

# %% [markdown]
# ## Further reading
#
# - Mnih and others, "Human-level control through deep reinforcement learning".
# - Sutton and Barto, *Reinforcement Learning: An Introduction*, 2nd edition: the chapter "Off-policy
#   Methods with Approximation" has the example of $w$ and $2w$, and "the deadly triad" that causes it.
# - Andy Jones, "Debugging RL, Without the Agonizing Pain", from which we take the idea of probe worlds.
#
# Next: [Policy gradients and PPO](20_policy_gradients.ipynb).
