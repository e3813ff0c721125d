# %% [markdown]
# # 16 · Markov decision processes
#
# *Thin ice*
#
# A penguin wants the bucket of fish on the other side of a frozen lake. It has a perfect map. But ice
# is slippery: one push in five sends it to the side, and some parts of the lake are holes.
#
# A list of moves is no use here, because after the first slip the rest of the list is wrong.
# **What should a plan look like when you cannot be sure what your own actions will do?**
#
# *About 90 minutes. You need only the welcome lesson.*

# %%
from functools import cache
from random import Random

import coursekit
from coursekit.algorithms import evaluate_policy, sample
from coursekit.labs import ice
from coursekit.views import charts

check = coursekit.lesson("16")

# %%
coursekit.play("ice", "champion", seed=3, title="A penguin with a plan")

# %% [markdown]
# Notice that it has an arrow ready in *every* cell, so a slip never surprises it. Notice too that it
# does not take the short way between the holes. Is it too careful? Try the short way yourself, a few
# times. Each move costs 0.1, the bucket pays 9, and a hole costs 10.

# %%
coursekit.play("ice", "me")

# %% [markdown]
# One game proves nothing when luck is involved. So here are 300 games by the careful penguin, and 300
# by `daredevil`, who always takes the shortest way.

# %%
coursekit.compare("ice", ["daredevil", "champion"], games=300)

# %% [markdown]
# Notice the two groups of dots for `daredevil`. Its best games are better than any of the champion's,
# and yet its mean is below 0. From now on, "best" means **the best mean**.
#
# ## The rules, written down
#
# We will work on a smaller map, the pond. A **state** is a cell, `(x, y)` from the top left. An
# **action** has several possible **outcomes**, and each is a chance, a **reward** and a next state.

# %%
pond = ice.rink("pond")
print(pond.actions((2, 1)))
for chance, reward, next_state in pond.outcomes((2, 1), "up"):
    print(f"chance {chance}, reward {reward}, next state {next_state}")
pond

# %% [markdown]
# Find the cell `(2, 1)`, between the rock and the hole. Notice that pushing up from there has three
# outcomes. A slip to the left meets the rock, so the penguin stays where it is.
#
# The chances depend only on the state and the action, and not on how the penguin got there. Rules of
# that kind are a **Markov decision process**, or **MDP**. All of today's code uses only these parts:
#
# | Part | Meaning |
# |---|---|
# | `mdp.states` | Every state |
# | `mdp.actions(state)` | The actions there. A **terminal** state, where the game has ended, has none |
# | `mdp.outcomes(state, action)` | Each `(chance, reward, next_state)` |
# | `mdp.discount` | A number from 0 to 1, which we write as $\gamma$ (gamma) |
#
# The **discount** makes a reward count for less the later it comes: $\gamma$ times as much after one
# more move, $\gamma^2$ after two, and so on. That keeps sums finite, even in a game that never ends.
# Our rinks use 0.95. The game's own score is not discounted, so values are lower than scores.
#
# ## What is an action worth?
#
# The **value** of a state, $V(s)$, is the mean of the discounted rewards that you will collect from
# there, if you play your best. A terminal state is worth 0, since its reward was paid on the way in.
#
# Suppose that somebody gave you all the values. Then one action is easy to judge. Each outcome gives
# its reward $r$ now, and the value of its next state $s'$ one move later. Weigh each by its chance
# $p$, and add them up:
#
# $$Q(s, a) = \sum_{\text{outcomes}} p \times \big(r + \gamma \, V(s')\big)$$
#
# ### Exercise 1: the value of an action
# *Warm-up, about 5 minutes.*
#
# `values` is a dictionary with a number for every state. Return $Q(s, a)$. Two outcomes may have the
# same next state.
#
# <!-- hints: action_value -->


# %%
def action_value(mdp, values, state, action):
    """The mean of the reward plus the discounted value of the next state."""
    # BEGIN SOLUTION
    return sum(
        chance * (reward + mdp.discount * values[next_state])
        for chance, reward, next_state in mdp.outcomes(state, action)
    )
    # END SOLUTION


# %% [markdown] explains="action_value"
# The reward is inside the bracket, because it depends on the outcome: only a slip into the hole costs
# 10. It is not discounted, because it comes now.

# %%
check("action_value", action_value)

# %% [markdown]
# ## Values from nothing
#
# You choose your action, so a state is worth as much as its best action:
#
# $$V(s) = \max_a Q(s, a)$$
#
# This is **the Bellman equation**. It looks useless, because we need $V$ to find $Q$, and $Q$ to find
# $V$. Richard Bellman's idea was to start anyway. Set every value to 0. That is exactly right for a
# game with *no* moves left. Put those zeros into the right side, and the left side gives the values
# with one move left. Put those in, and you get the values with two moves left.
#
# Working out one state's new value is a **Bellman backup**. Doing it for every state is a **sweep**.
#
# ### Predict
#
# Look at the pond. Every move has a cost, so the start's value will fall at first. After how many
# sweeps does it first *rise*? Give a number.

# %%
sweeps_to_hear = 5  # SOLUTION
check("sweeps_to_hear", sweeps_to_hear)

# %% [markdown]
# ### Exercise 2: the Bellman backup
# *About 8 minutes.*
#
# Do one sweep. Return a **new** dictionary with a value for every state, using only the old `values`,
# which must not change. A terminal state gets 0. Values may be negative.
#
# <!-- hints: bellman_backup -->


# %%
def bellman_backup(mdp, values):
    """The values with one more move to play."""
    # BEGIN SOLUTION
    new = {}
    for state in mdp.states:
        options = [action_value(mdp, values, state, a) for a in mdp.actions(state)]
        new[state] = max(options, default=0)
    return new
    # END SOLUTION


# %% [markdown] explains="bellman_backup"
# There is a `max` over what you choose, and a mean over what you do not. Changing `values` in place
# would reach the same numbers in the end, but sweep *k* would no longer mean "*k* moves left".

# %%
check("bellman_backup", bellman_backup)

# %%
lake = ice.rink("lake")
ice.watch_sweeps(lake, check.mine("bellman_backup"), sweeps=30, poster=9)

# %% [markdown]
# Press play, and notice that the news of the fish spreads by one cell in each sweep. Between the holes
# it dies out, so it reaches the start by the long way, in sweep 19.
#
# ## Value iteration
#
# When can we stop? Suppose that no old value is wrong by more than $e$. A backup takes means and
# maxima of those values, which cannot make the error larger, and multiplies them by $\gamma$. So no
# new value is wrong by more than $\gamma e$. The error shrinks in every sweep, whatever we began
# with. Repeating the sweep until almost nothing changes is called **value iteration**.
#
# ### Exercise 3: value iteration
# *About 7 minutes.*
#
# Start with 0 for every state. Sweep until the largest change in any value, up or down, is less than
# `tolerance`. Return the values from that last sweep.
#
# <!-- hints: value_iteration -->


# %%
def value_iteration(mdp, tolerance=1e-4):
    """The value of every state."""
    # BEGIN SOLUTION
    values = dict.fromkeys(mdp.states, 0)
    while True:
        old, values = values, bellman_backup(mdp, values)
        if max(abs(values[state] - old[state]) for state in mdp.states) < tolerance:
            return values
    # END SOLUTION


# %% [markdown] explains="value_iteration"
# The test needs the *largest* change, since one state may be still moving while all the others have
# settled. It needs `abs`, since values fall as well as rise.

# %%
check("value_iteration", value_iteration)

# %% [markdown]
# Values do not move a penguin. For that we need a **policy**: an action for every state. This is the
# kind of plan that survives a slip. The **greedy** policy takes the action with the highest $Q$.
#
# ### Exercise 4: the greedy policy
# *About 5 minutes.*
#
# Return a dictionary from each state to its best action, by these `values`. Leave out terminal states.
# If several actions are equally good, take any of them.
#
# <!-- hints: greedy_policy -->


# %%
def greedy_policy(mdp, values):
    """The best action in each state that has any."""
    # BEGIN SOLUTION
    return {
        state: max(actions, key=lambda a: action_value(mdp, values, state, a))
        for state in mdp.states
        if (actions := mdp.actions(state))
    }
    # END SOLUTION


# %% [markdown] explains="greedy_policy"
# It is tempting to move towards the neighbour with the highest value. But that ignores slips, and it
# ignores the bucket, which is terminal and so is worth 0.

# %%
check("greedy_policy", greedy_policy)

# %%
my_solver, my_greedy = check.mine("value_iteration"), check.mine("greedy_policy")
values = my_solver(pond)
ice.show(pond, values, my_greedy(pond, values))

# %% [markdown]
# Notice the cell below the hole. The penguin pushes *into the edge*! That push usually does nothing,
# but its slips go left or right, and never into the hole. Nobody taught it that trick.
#
# ### Exercise 5: a whole agent
# *About 5 minutes.*
#
# An agent is given a `view` at each move, and returns an action. `view.rink` is the MDP, and
# `view.cell` is the state. Play the best policy, on any rink.
#
# Solving the rink again at every move would be slow. Do that work in `plan`. Its `@cache` line makes
# Python remember the result for each rink.
#
# <!-- hints: skater -->


# %%
@cache
def plan(rink):
    """The best policy for this rink."""
    # BEGIN SOLUTION
    return greedy_policy(rink, value_iteration(rink))
    # END SOLUTION


def skater(view):
    """The action to take now."""
    # BEGIN SOLUTION
    return plan(view.rink)[view.cell]
    # END SOLUTION


# %% [markdown] explains="skater"
# All the thinking happens before the first move. After that, playing is looking in a table. A slip
# needs no new plan, because the table already has an action for wherever the penguin lands.

# %%
check("skater", skater)

# %%
rivals = {"your skater": check.mine("skater"), "daredevil": "daredevil"}
noises = [0, 0.02, 0.05, 0.1, 0.2, 0.4]
tables = [
    coursekit.compare("ice", rivals, map=f"lake noise={n}", games=200).table
    for n in noises
]
means = {name: [table[name]["Score"].mean for table in tables] for name in rivals}
charts.curves("noise", noises, {"Mean score": means}, ylim=None)

# %% [markdown]
# The **noise** is the chance of a slip. Notice that with no noise the two are equal. Your skater has
# no rule about being careful. It takes the short way whenever that is worth the risk.
#
# ## Three numbers make a character
#
# This rink is yours to change. Your code solves it again after each change. The **cost** is what
# each move takes from the score. Books also call it the *living cost*.

# %%
shore = ice.rink("shore")
ice.Painter(shore, my_solver, my_greedy)

# %% [markdown]
# Move one slider at a time, and notice that the grey route does not change slowly. It *jumps*.
#
# ### Exercise 6: four penguins
# *About 10 minutes.*
#
# Use the sliders, on the map as it first was. For each `wish`, return a `(noise, cost, discount)` with
# which the best policy's route is as below. Stay within the sliders' ranges.
#
# | `wish` | If it never slips, the penguin… |
# |---|---|
# | `"snack"` | goes to the +2 bucket |
# | `"dash"` | goes to the +9 bucket, along the holes |
# | `"detour"` | goes to the +9 bucket, along the top |
# | `"dawdle"` | never ends the game |
#
# <!-- hints: settings_for -->


# %%
def settings_for(wish):
    """A (noise, cost, discount) that makes the best policy behave as wished."""
    # BEGIN SOLUTION
    return {
        "snack": (0, 0.1, 0.4),
        "dash": (0, 0.1, 0.95),
        "detour": (0.3, 0.05, 0.99),
        "dawdle": (0, -1, 0.99),
    }[wish]
    # END SOLUTION


# %% [markdown] explains="settings_for"
# A low discount makes it impatient, and noise makes it careful. A negative cost pays it for staying
# alive, so it avoids the fish. An agent does what its rewards ask for, and not what you had in mind.

# %%
check("settings_for", settings_for)

# %% [markdown]
# And if life is very expensive?

# %%
grim = shore.but(cost=15)
values = my_solver(grim)
ice.show(grim, values, my_greedy(grim, values))

# %% [markdown]
# Notice the route. One move and a hole cost less than two moves and a meal. This is not a bug in your
# code. It is the best policy for the rewards that we wrote.
#
# ## Policy iteration
#
# The arrows usually stop changing long before the numbers do. So why not work on the arrows?
#
# If the policy is fixed, there is no choice, and the `max` leaves the Bellman equation. What remains
# is one linear equation for each state, and a computer solves those exactly, in one go. We give you
# that as `evaluate_policy(mdp, policy)`, which returns the values.
#
# Now take the greedy policy for those values. It differs from the old one only where another action
# is at least as good, so it cannot be worse. If it does not differ at all, the Bellman equation holds,
# and we are done. Evaluating and improving in turn is **policy iteration**.
#
# ### Exercise 7: policy iteration
# *About 8 minutes.*
#
# Return the list of all the policies on the way, beginning with the `policy` that you are given. Stop
# when the improved policy is already in the list, and do not add it again.
#
# <!-- hints: policy_iteration -->


# %%
def policy_iteration(mdp, policy):
    """Better and better policies. The last is the best."""
    # BEGIN SOLUTION
    policies = []
    while policy not in policies:
        policies.append(policy)
        policy = greedy_policy(mdp, evaluate_policy(mdp, policy))
    return policies
    # END SOLUTION


# %% [markdown] explains="policy_iteration"
# There are only so many policies, and none comes twice, so the loop must end. Testing the whole list,
# and not just its last policy, stops it from swapping two equally good actions for ever.

# %%
check("policy_iteration", policy_iteration)

# %%
always_up = {cell: "up" for cell in lake.states if lake.actions(cell)}
policies = check.mine("policy_iteration")(lake, always_up)
print(f"{len(policies)} policies, of the {4 ** len(always_up):.0e} that there are")
ice.watch_policies(lake, policies)

# %% [markdown]
# Step through it, and notice how few rounds it needs. Even a bad policy sometimes slips into the
# bucket, and those tiny values are enough to turn the arrows.
#
# ## When nobody gives you the rules
#
# Everything so far needed `outcomes`. A real penguin has no such table. It can only push, and see
# what happens: one **sample**. Finding a policy in that way is **reinforcement learning**.
#
# We keep a table of estimates, `Q[state, action]`. After one step we know a reward $r$, the next
# state $s'$, and the action $a'$ that we choose there. So $r + \gamma \, Q(s', a')$ is one sample of
# what the step was worth. We call it the **target**. It may have been lucky, so we move only a small
# part of the way towards it. That part is the **learning rate**:
#
# $$Q(s, a) \leftarrow Q(s, a) + \text{rate} \times \big(r + \gamma \, Q(s', a') - Q(s, a)\big)$$
#
# Likely outcomes are sampled more often, so the mean over outcomes takes care of itself. The five
# things in a step, $s, a, r, s', a'$, give the method its name: **SARSA**.
#
# ### Exercise 8: the SARSA update
# *About 7 minutes.*
#
# Change one entry of the dictionary `Q`, and return nothing. A pair that is missing is worth 0. When
# the game has ended, `next_action` is `None`, and the future is worth 0.
#
# <!-- hints: sarsa_update -->


# %%
def sarsa_update(Q, step, rate, discount):
    """Move Q[state, action] towards its target."""
    state, action, reward, next_state, next_action = step
    # BEGIN SOLUTION
    future = 0 if next_action is None else Q.get((next_state, next_action), 0)
    old = Q.get((state, action), 0)
    Q[state, action] = old + rate * (reward + discount * future - old)
    # END SOLUTION


# %% [markdown] explains="sarsa_update"
# There is no `max`. SARSA asks what will really happen next, and not what could happen at best. So its
# values include the cost of its own exploring.

# %%
check("sarsa_update", sarsa_update)

# %% [markdown]
# Here is the whole learning loop. A learner must try things to learn about them. So with the chance
# `epsilon` it **explores**, by taking any action. The rate falls as the games go by.

# %%
my_sarsa = check.mine("sarsa_update")


def choose(mdp, Q, state, epsilon, rng):
    actions = mdp.actions(state)
    if actions and rng.random() < epsilon:
        return rng.choice(actions)
    return max(actions, key=lambda a: Q.get((state, a), 0), default=None)


def practise(mdp, learn, games, epsilon):
    """A table that `learn` fills, and the total reward of each game."""
    Q, totals, rng = {}, [], Random(0)
    for game in range(games):
        state, rate, total = mdp.start, 0.5 / (1 + game / 100), 0
        action = choose(mdp, Q, state, epsilon, rng)
        while action is not None:
            reward, next_state = sample(mdp, state, action, rng)
            next_action = choose(mdp, Q, next_state, epsilon, rng)
            learn(mdp, Q, (state, action, reward, next_state, next_action), rate)
            state, action, total = next_state, next_action, total + reward
        totals.append(total)
    return Q, totals


# %% [markdown]
# We have two ways to `learn`. The second is **Q-learning**. It makes the same update, but pretends
# that the next action will be the best one. That puts Bellman's `max` back.


# %%
def sarsa(mdp, Q, step, rate):
    my_sarsa(Q, step, rate, mdp.discount)


def q_learning(mdp, Q, step, rate):
    best = choose(mdp, Q, step[3], 0, Random(0))
    my_sarsa(Q, (*step[:4], best), rate, mdp.discount)


# %%
truth, lengths = my_solver(pond)[pond.start], [10, 30, 100, 300, 1000, 3000, 10_000]
lines = {"value iteration": [truth] * len(lengths)}
for learn in (q_learning, sarsa):
    learnt = [practise(pond, learn, games, epsilon=0.5)[0] for games in lengths]
    lines[learn.__name__] = [
        max(Q.get((pond.start, a), 0) for a in pond.actions(pond.start)) for Q in learnt
    ]
title = "The value of the pond's start"
charts.curves("games", lengths, {title: lines}, xscale="log", ylim=None)

# %% [markdown]
# Notice that Q-learning arrives at the number that value iteration found, although it never saw a
# single chance, and half of its moves were random. SARSA settles lower. It learns the value of the
# policy that it really follows, random moves included. It is **on-policy**, and Q-learning is
# **off-policy**.
#
# ### Predict
#
# The next rink is not slippery at all, but its shortest way is along a row of holes. Both learners
# explore on one move in ten. Which collects more reward *while it is practising*? Choose
# `"q_learning"` or `"sarsa"`.

# %%
better_on_the_cliff = "sarsa"  # SOLUTION
check("better_on_the_cliff", better_on_the_cliff)

# %% tags=["spoiler"]
from IPython.display import display

cliff = ice.rink("cliff")
for learn in (q_learning, sarsa):
    Q, totals = practise(cliff, learn, games=3000, epsilon=0.1)
    news = f"{learn.__name__}: {sum(totals[-1000:]) / 1000:.1f} a game, at the end."
    display(ice.show_table(cliff, Q, news))

# %% [markdown]
# Notice the two routes. Q-learning has found the best policy, and keeps falling off it. SARSA knows
# that it sometimes does silly things, and keeps further from the holes. If your robot is expensive, that
# matters.
#
# ## Not only ice
#
# Nothing that you wrote mentions a penguin. Here is a dice game. You may roll as often as you like, and
# each roll is added to your pot. But a 1 loses the whole pot. When should you stop? This game always
# ends, so it needs no discount.


# %%
class Pig:
    states, discount = [*range(60), "end"], 1

    def actions(self, pot):
        return [] if pot == "end" else ["stop", "roll"] if pot < 50 else ["stop"]

    def outcomes(self, pot, action):
        if action == "stop":
            return [(1, pot, "end")]
        return [(1 / 6, 0, "end" if die == 1 else pot + die) for die in range(1, 7)]


values = my_solver(Pig())
policy = my_greedy(Pig(), values)
print(f"A turn is worth {values[0]:.2f}.", {pot: policy[pot] for pot in (18, 19, 21)})

# %% [markdown]
# Notice that the advice changes between 19 and 21. At 20, a roll loses 20 once in six times, and wins
# 2 + 3 + 4 + 5 + 6 = 20 in the other five together, so both actions are equally good.
#
# | You know the rules | You can only try things |
# |---|---|
# | Value iteration: repeat the backup, with its `max` | Q-learning: the same, one sample at a time |
# | Policy iteration: evaluate a policy, and improve it | SARSA: the same, one sample at a time |
#
# All four keep a number for every state. That works for a lake, but most games have far too many
# states. Lesson 17 looks only at the states near the present one, and lesson 19 replaces the table
# with a neural network.
#
# ## Challenge: before the thaw
# *Homework. Allow 20 minutes.*
#
# Spring has come, and the ice will soon melt, or *thaw*. After `steps` moves the game stops, and a
# penguin that has found no bucket gets nothing more. Now a small bucket nearby may be better than a
# large one far away, and a risky way may be better than a safe one. It depends on the time that is
# left.
#
# Return a dictionary from `(cell, moves_left)` to an action, for every cell that has actions, and for
# `moves_left` from 1 to `steps`. We work out your plan's exact value, from every cell of six rinks.
# Your score is that as a percentage of the best that is possible.
#
# There is a point each for **90**, **98** and **99.9**. In a class we also try unseen rinks, and you
# keep a point if your score there is within **6** of its target.
#
# <!-- hints: before_the_thaw -->


# %%
def before_the_thaw(mdp, steps):
    """An action for each (cell, moves_left)."""
    # BEGIN SOLUTION
    values, timetable = dict.fromkeys(mdp.states, 0), {}
    for moves_left in range(1, steps + 1):
        for cell, action in greedy_policy(mdp, values).items():
            timetable[cell, moves_left] = action
        values = bellman_backup(mdp, values)
    return timetable
    # END SOLUTION


# %% [markdown] explains="before_the_thaw"
# Value iteration was solving this problem all along: after *k* sweeps it holds the values with *k*
# moves left. The best action with *k* left is greedy for the values with *k* − 1 left. This is called
# *backward induction*.

# %%
check("before_the_thaw", before_the_thaw)

# %%
check.progress()

# %% [markdown]
# ## Further reading
#
# - Sutton and Barto, *Reinforcement Learning: An Introduction*, 2nd edition. The chapter "Dynamic
#   Programming" has both kinds of iteration. "Temporal-Difference Learning" has SARSA, and the cliff
#   from which ours takes its idea.
# - Russell and Norvig, *Artificial Intelligence: A Modern Approach*, 4th edition: the chapter "Making
#   Complex Decisions". Our pond is a cousin of its 4 × 3 world.
#
# Next: [Monte Carlo tree search](17_mcts.ipynb), which plays well by playing at random.
