# %% [markdown]
# # 20 · Policy gradients and PPO
#
# *Do more of what worked*
#
# The driver of lesson 14 had a teacher, who said at every moment where the wheel should be. Today's
# driver has none. It is paid a little for each metre of road, and it must find out the rest: that bends
# need steering, and that it should brake *before* them.
#
# Back-propagation needs the slope of a loss. But the reward comes from tyres and grass, and we cannot
# take slopes through those. **How can you go uphill on a score whose formula you do not know?**
#
# *About 90 minutes. You need the networks of lesson 14, and the batches of games from lesson 19.*

# %%
import numpy as np

import coursekit
from coursekit.algorithms import Network, collect, shuffled_batches
from coursekit.labs import racing
from coursekit.views import charts

check = coursekit.lesson("20")
racing.get_ready()

# %% [markdown]
# Here is a driver after a few seconds of practice, on a track that it has never seen.

# %%
novice = coursekit.train("racing", "ppo", steps=450_000)
coursekit.play("racing", novice, map="paddock", ticks=600, title="A few seconds old")

# %% [markdown]
# Notice that the curve rises slowly at first, until it finds the pedal. Can you beat it? Watch
# what your own hands do when you are unsure. You try a little more, or a little less, and see.

# %%
coursekit.play("racing", "me", novice, map="paddock")

# %% [markdown]
# ## A policy with a shaky hand
#
# Deep Q-learning takes the best of a list of actions. Steering has no list, so today the network *is*
# the policy. We call it the **actor**. It outputs the **mean** $\mu$ of each control. While it
# practises, we add random noise from a bell curve, whose standard deviation $\sigma$ we call the
# **spread**.
#
# Start with the smallest case: one throw at a target, and one control, its strength. The best strength is
# 2, but the thrower does not know that. It knows only the rewards of its throws.

# %%
rng = np.random.default_rng(0)


def reward_of(actions):
    return -((actions[:, 0] - 2) ** 2)


throws = rng.normal(0, 0.5, (40, 1))
charts.clouds(
    {("strength", "reward"): {"40 throws": (throws[:, 0], reward_of(throws))}}
)

# %% [markdown]
# Notice that the throws to the right of the mean did better. So the mean should move right. We found a
# slope without any formula for the reward, because the noise did the experiment for us.
#
# Here is that idea in symbols. The mean reward is $\sum_a p(a) \, R(a)$, where $p$ is the chance of the
# action. Only $p$ depends on $\mu$. The natural logarithm, $\ln$, has a useful property: the slope of
# $\ln p$ is the slope of $p$, divided by $p$. So
#
# $$\text{slope of the mean reward} = \sum_a p(a) \; R(a) \; \big(\text{slope of } \ln p(a)\big).$$
#
# A sum with $p(a)$ in front is a mean over actions, so our throws are samples of it. This is the **policy
# gradient**. For a bell curve, $\ln p = -\frac{(a - \mu)^2}{2\sigma^2}$ plus a constant, and its slope is
# $(a - \mu) / \sigma^2$. Networks go *down* slopes, so we change the sign to make a loss:
#
# $$\text{slope of the loss} = -\,R \; \frac{a - \mu}{\sigma^2}$$
#
# In words: **pull the mean towards each action, as hard as that action was good.** This is **REINFORCE**.
#
# ### Exercise 1: REINFORCE
# *Warm-up, about 7 minutes.*
#
# `means` and `actions` have a row for each step, and a column for each control. `weights` has one
# number for each step, which is the $R$. (These are not the weights inside a network.) Return the
# slopes, in the shape of `means`.
#
# <!-- hints: reinforce -->


# %%
def reinforce(means, actions, weights, spread):
    """The slope of the loss, for each mean."""
    # BEGIN SOLUTION
    return -weights[:, None] * (actions - means) / spread**2
    # END SOLUTION


# %% [markdown] explains="reinforce"
# `weights[:, None]` is a column, so each step's weight multiplies its own row. With several controls
# their logarithms add up, so each control has the same formula as if it were alone.

# %%
check("reinforce", reinforce)

# %%
my_reinforce = check.mine("reinforce")


def learn_to_throw(weigh, seed):
    """The mean strength after each of 60 updates, of 10 throws each."""
    rng, mean, history = np.random.default_rng(seed), np.zeros((1, 1)), []
    for _ in range(60):
        actions = rng.normal(mean, 0.5, (10, 1))
        slopes = my_reinforce(mean, actions, weigh(reward_of(actions)), 0.5)
        mean = np.clip(mean - 0.04 * slopes.mean(), -2, 6)
        history.append(mean.item())
    return history


def three_throwers(weigh):
    return {f"thrower {seed}": learn_to_throw(weigh, seed) for seed in (1, 2, 3)}


plain = three_throwers(lambda rewards: rewards)
charts.curves("updates", range(60), {"Mean strength": plain}, ylim=(-2, 6))

# %% [markdown]
# Notice that all three find 2, although every reward is negative. Each action pushes the mean away, and
# the worst push hardest.
#
# ### Predict
#
# A kind judge adds 100 to every reward. The best strength is still 2. Do the throwers learn `"faster"`,
# `"the same"` or `"worse"`?

# %%
with_a_kind_judge = "worse"  # SOLUTION
check("with_a_kind_judge", with_a_kind_judge)

# %% tags=["spoiler"]
kind = three_throwers(lambda rewards: rewards + 100)
charts.curves("updates", range(60), {"Mean strength, with +100": kind}, ylim=(-2, 6))

# %% [markdown]
# Notice the chaos. Now every throw pulls very hard. Those pulls cancel *on average*, since the noise is as
# often left as right. But in ten throws they do not, and they drown the small differences that matter.
#
# If adding a number changes nothing on average, then so does subtracting one. A number that we subtract is
# a **baseline**, and a good one is the mean reward. Then a weight says "better or worse than usual".
#
# ### Exercise 2: a baseline
# *About 4 minutes.*
#
# Subtract the mean of the array, and divide by its standard deviation, `weights.std()`. Then the size
# of a step does not depend on the size of the rewards. If all the weights are equal, that would be 0 /
# 0, so add `1e-8` to what you divide by. Do not change the argument.
#
# <!-- hints: standardised -->


# %%
def standardised(weights):
    """How unusually good each one is."""
    # BEGIN SOLUTION
    return (weights - weights.mean()) / (weights.std() + 1e-8)
    # END SOLUTION


# %% [markdown] explains="standardised"
# The tiny number prevents 0 / 0. That really happens: at the start, no car may earn anything. After
# this, about half of the actions are pulled towards, and the rest are pushed away from.

# %%
check("standardised", standardised)

# %%
my_standardised = check.mine("standardised")
fair = three_throwers(lambda rewards: my_standardised(rewards + 100))
charts.curves("updates", range(60), {"With +100 and a baseline": fair}, ylim=(-2, 6))

# %% [markdown]
# Notice that the kind judge can do no harm now.
#
# ## Which action deserves the credit?
#
# A lap has hundreds of actions, and "usual" is not the same everywhere: on a straight, even a bad
# driver earns a lot. So we train a second network, the **critic**, to give each state's value $V$. That
# is a baseline for each state. An action's **advantage** is how much better things went than the critic
# expected.
#
# One step gives a quick estimate of it, the TD error:
#
# $$\delta_t = r_t + \gamma \, V(\text{next state}) - V(\text{state})$$
#
# That has little noise, but it trusts the critic completely. If the critic has not yet learnt that a fast
# entry ends on the grass, the bad news appears only in later errors. So we add those too, fading by
# $\gamma \lambda$ at each step:
#
# $$A_t = \delta_t + \gamma \lambda \, A_{t+1}$$
#
# With $\lambda$ (lambda) at 0 we trust the critic, and at 1 we trust only real rewards. This is
# **generalised advantage estimation**.
#
# ### Exercise 3: advantages
# *About 14 minutes.*
#
# Each array has a row for each step of time, and a column for each game. `next_values` is already 0
# where a state was terminal. Return the advantages, in the same shape. $A_{t+1}$ counts as 0 after the
# last row, and wherever `ended[t]` is true, because the next row is then another episode. Each row
# needs the one after it, so start from the last. Do not change the arguments.
#
# <!-- hints: advantages -->


# %%
def advantages(rewards, values, next_values, ended, discount, lam):
    """How much better than expected each action turned out."""
    # BEGIN SOLUTION
    errors = rewards + discount * next_values - values
    result, later = np.zeros_like(errors), 0
    for t in reversed(range(len(errors))):
        later = result[t] = errors[t] + discount * lam * np.where(ended[t], 0, later)
    return result
    # END SOLUTION


# %% [markdown] explains="advantages"
# The loop is over time only. Each line works on all the games at once, so `ended` needs `np.where`, and
# not `if`.

# %%
check("advantages", advantages)

# %% [markdown]
# Here is one game in which nothing is surprising, until the car leaves the road at step 30.

# %%
my_advantages, nothing = check.mine("advantages"), np.zeros((40, 1))
shock = np.where(np.arange(40)[:, None] == 30, -1.0, 0)
blame = {
    f"λ = {lam}": my_advantages(shock, nothing, nothing, nothing > 0, 0.98, lam)[:, 0]
    for lam in (0, 0.9, 1)
}
charts.curves("step", range(40), {"Advantage": blame}, ylim=None)

# %% [markdown]
# Notice who gets the blame. At 0 it is only the last action, when it was already too late. At 1 it is
# the whole lap. At 0.9 it is mostly the last ten steps. For our car that is a second and a half, which
# is where the mistake probably was.
#
# ## Using each drive more than once
#
# REINFORCE is **on-policy**: its formula is true only for actions that the *present* actor chose. After one
# update the data are out of date. That is wasteful, but there is a repair. Weigh each old action by its
# **ratio**: how many times as likely it is now as it was then.
#
# $$\text{ratio} = \frac{p_{\text{now}}(a)}{p_{\text{then}}(a)}
# = \exp\big(\ln p_{\text{now}} - \ln p_{\text{then}}\big)$$
#
# ### Exercise 4: the ratio
# *About 7 minutes.*
#
# Return one ratio for each row. For an action with several controls, $\ln p$ is the **sum** over the
# controls of $-\frac{(a - \mu)^2}{2\sigma^2}$. The constant is the same for both, and cancels.
#
# <!-- hints: chance_ratios -->


# %%
def chance_ratios(means, old_means, actions, spread):
    """How many times as likely each action has become."""

    # BEGIN SOLUTION
    def log_chances(centres):
        return -((actions - centres) ** 2).sum(axis=1) / (2 * spread**2)

    return np.exp(log_chances(means) - log_chances(old_means))
    # END SOLUTION


# %% [markdown] explains="chance_ratios"
# The chances themselves can be too small for a computer to hold. Their logarithms never are. The
# controls' noises are independent, so their chances multiply, and their logarithms add.

# %%
check("chance_ratios", chance_ratios)

# %% [markdown]
# Now we could climb $\text{ratio} \times A$ for as long as we like. But that would make one lucky action
# ten thousand times as likely, and ruin the driver. And a ruined driver collects bad data, so it may never
# recover. **Proximal policy optimisation**, or **PPO**, removes the reward for going far. It climbs this
# **clipped objective**, where the clip keeps the ratio between 0.8 and 1.2:
#
# $$\min\big(\text{ratio} \times A,\;\; \text{clip}(\text{ratio}) \times A\big)$$

# %%
ratios = np.linspace(0.4, 1.6, 25)
objectives = {
    f"{name} action, A = {A}": np.minimum(ratios * A, np.clip(ratios, 0.8, 1.2) * A)
    for name, A in (("a good", 1), ("a bad", -1))
}
charts.curves("ratio", ratios, {"The clipped objective": objectives}, ylim=None)

# %% [markdown]
# Notice that each line is flat on one side only. A good action is pulled until it is 20% more likely, and
# then left alone. But if it has become *less* likely by accident, it is still pulled back.
#
# Where the line is flat, the slope is 0. Elsewhere it is REINFORCE's slope, with $\text{ratio} \times A$ as
# the weight.
#
# ### Exercise 5: the clipped objective
# *About 7 minutes.*
#
# `gains` holds the advantages, since their own name is taken by your function. Return each step's
# weight: `ratio * gain`, or 0 where the objective is flat. `clip` is the 0.2, so the limits are
# `1 - clip` and `1 + clip`.
#
# <!-- hints: clipped_weights -->


# %%
def clipped_weights(ratios, gains, clip):
    """The weights with which `reinforce` climbs the clipped objective."""
    # BEGIN SOLUTION
    is_flat = np.where(gains > 0, ratios > 1 + clip, ratios < 1 - clip)
    return np.where(is_flat, 0, ratios * gains)
    # END SOLUTION


# %% [markdown] explains="clipped_weights"
# Clipping the *weight* to 1.2 would not do. It would keep pulling for ever, only less hard. The
# slope of a flat line is 0, and that is what keeps the new policy near the old one.

# %%
check("clipped_weights", clipped_weights)

# %% [markdown]
# ### Exercise 6: the actor's update
# *About 10 minutes.*
#
# `seen`, `actions` and `gains` have a row for each step. Each of `batches` is an array of row numbers.
# First note the actor's means for all the rows: these are the old ones. Then, for each batch, find its
# present means, its ratios and its weights, with a clip of 0.2, and call `actor.learn(inputs, slopes)`.
#
# <!-- hints: ppo_update -->


# %%
def ppo_update(actor, seen, actions, gains, spread, batches):
    """One step for each batch, without straying far from the actor that drove."""
    # BEGIN SOLUTION
    old_means = actor(seen)
    for rows in batches:
        inputs, taken = seen[rows], actions[rows]
        means = actor(inputs)
        ratios = chance_ratios(means, old_means[rows], taken, spread)
        weights = clipped_weights(ratios, gains[rows], 0.2)
        actor.learn(inputs, reinforce(means, taken, weights, spread))
    # END SOLUTION


# %% [markdown] explains="ppo_update"
# In the first batch every ratio is 1, and this is plain REINFORCE. If the old means were found inside the
# loop, every ratio would *always* be 1. Nothing would crash, and nothing would ever be clipped.

# %%
check("ppo_update", ppo_update)

# %% [markdown]
# ### Exercise 7: the whole driver
# *About 10 minutes.*
#
# We have written the lines that drive, and that reshape the arrays. `collect` steps the world with
# noisy actions, and stacks what happened, as `trip.seen`, `actions`, `rewards`, `reached`, `terminal`
# and `ended`. Each has a row for each step of time, and in that an entry for each game. `flat` joins
# time and games, so that each step is one row. Finish it:
#
# 1. Find the advantages, with a discount of 0.98 and a λ of 0.9.
# 2. Update the actor, with those advantages **standardised**.
# 3. Let the critic learn from the same batches. Its target is the old value plus the advantage, *not*
#    standardised. As in lesson 19, its slope is its output minus the target. It has one column of outputs.
#
# <!-- hints: ppo_round -->


# %%
def flat(array):
    return array.reshape(-1, *array.shape[2:])


def ppo_round(actor, critic, world, spread, rng, steps=128):
    """Drive, judge each action, and teach both networks."""
    trip = collect(actor, world, spread, steps, rng)
    values = critic(trip.seen)[..., 0]
    next_values = critic(trip.reached)[..., 0] * ~trip.terminal
    seen, actions = flat(trip.seen), flat(trip.actions)
    batches = shuffled_batches(len(seen), size=512, epochs=2, rng=rng)
    # BEGIN SOLUTION
    gains = flat(advantages(trip.rewards, values, next_values, trip.ended, 0.98, 0.9))
    ppo_update(actor, seen, actions, standardised(gains), spread, batches)
    targets = flat(values) + gains
    for rows in batches:
        critic.learn(seen[rows], critic(seen[rows]) - targets[rows, None])
    # END SOLUTION


# %% [markdown] explains="ppo_round"
# The advantage is "what happened, less what was expected". Add the expectation back, and you have what
# happened, which is just what the critic should have said.

# %%
check("ppo_round", ppo_round)

# %% [markdown]
# ## Driving school
#
# 256 cars practise at once, on 40 tracks. The actor sees 33 numbers: its speed, its place on the road, and
# the bends ahead. It holds each action for four ticks. Metres pay only on the road, and the grass costs a
# little. The spread and the learning rate fall slowly. You may stop this, and run the cell again to go on.

# %%
mine = coursekit.train("racing", "ppo", loop=check.mine("ppo_round"), steps=1_800_000)

# %% [markdown]
# The score is its mean speed in metres a second, from a standing start and with a shaky hand. Notice
# that after a slow start it rises quickly, while it learns to steer, and then slowly while it learns
# how late it can brake.
#
# Now it races, with a steady hand, on a new track. Its rival is `neural`, which learnt as in lesson 14, by
# copying the instructor.

# %%
racing.paths({"yours": mine, "the imitator": "neural"}, on="paddock")

# %% [markdown]
# Notice the lap times, and notice where each car goes in the bends. The imitator stays near the middle,
# because its teacher did. Yours was never told what good driving looks like. If it has a ×, it has put
# a wheel on the grass: we made that cheap, and it has noticed.

# %%
coursekit.play("racing", mine, "neural", map="paddock laps=1", title="Yours is car 1")

# %% [markdown]
# Notice that yours takes no care of the other car. It has always practised alone.
#
# ## What it has never met
#
# Put it on the same track, but facing the wrong way.

# %%
backwards = racing.placed("paddock", distance=50, angle=3)
drivers = {"yours": mine, "states, from lesson 13": "states"}
metres = {
    name: [racing.drive(driver, backwards, seconds=20)[1][-1].cars[0].distance - 50]
    for name, driver in drivers.items()
}
charts.compare({"Metres gained in 20 seconds": metres})

# %% [markdown]
# Notice the difference. An on-policy learner studies only the places where it now goes. As it gets good,
# it stops getting into trouble, and so it never learns to get out.
#
# | Piece | Its job |
# |---|---|
# | REINFORCE | Finds a slope from noise, with no model of the world |
# | A baseline, and the critic | Remove the luck of *where* you were, and leave the effect of what you did |
# | Advantages | Carry the blame back a second or two |
# | The ratio and its clip | Let one drive give many updates, safely |
#
# The same algorithm teaches robots to walk, and has been used to tune language models to people's
# preferences. There an action is a word, and the bell curve is a list of chances.
#
# ## Challenge: four unlabelled levers
# *Homework. Allow 25 minutes.*
#
# This machine has 4 inputs and 4 controls, each from −1 to 1. Nobody knows what they do. It runs 32
# games at once, of 20 steps each, and every step has a cost, which is lower when it is nearer to some
# goal. You may call `step` only **600** times, and `world.left` counts them down.
#
# Return an actor: a `Network` whose outputs are the controls.
# `Network([4, 32, 32, 4], rng, rate=0.001)` makes one. A critic has one output. A spread of 0.3 is a
# fair start, but the rate that suits a car does not suit this. We test it with no noise, in 1,000 new
# games. Your score is how much of the cost it saves, compared with doing nothing.
#
# There is a point each for saving **50%**, **70%** and **80%**. Our solution saves about **88%**. In a
# class we also try unseen machines, and you keep a point if your percentage there is within **30** of
# its target.
#
# <!-- hints: four_levers -->


# %%
def four_levers(world, rng):
    """An actor that brings the machine to its goal."""
    # BEGIN SOLUTION
    actor, critic = Network([4, 32, 32, 4], rng), Network([4, 32, 32, 1], rng, 0.01)
    budget = world.left
    while world.left:
        youth = world.left / budget
        actor.rate = 0.01 * youth
        ppo_round(actor, critic, world, 0.15 + 0.35 * youth, rng, steps=10)
    return actor
    # END SOLUTION


# %% [markdown] explains="four_levers"
# With few steps, take many short rounds, so that each improvement is used at once. Start with a wide
# spread and a high rate, to find out what the levers do, and end with small ones, to park exactly. The
# machine is a hovercraft, whose four jets point in random directions.

# %%
check("four_levers", four_levers)

# %%
check.progress()

# %% [markdown]
# ## Further reading
#
# - Sutton and Barto, *Reinforcement Learning: An Introduction*, 2nd edition: the chapter "Policy Gradient
#   Methods".
# - Schulman and others, "High-Dimensional Continuous Control Using Generalized Advantage Estimation", and
#   "Proximal Policy Optimization Algorithms".
#
# Next: [Hidden Markov models and particle filters](21_hidden_ghosts.ipynb), in which the lights go out.
