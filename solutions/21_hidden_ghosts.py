# %% [markdown]
# # 21 · Hidden Markov models and particle filters
#
# *Hunting by ear*
#
# Tonight Pac-Man is the hunter, and it is dark. She knows the maze, but she cannot see the ghosts. At each
# tick she hears how far away each one is. She cannot tell from which direction, and even the distance may
# be wrong by three.
#
# One such sound is almost useless. **How can many useless clues add up to knowing where something is,
# when it will not keep still?**
#
# *About 85 minutes. You need the welcome lesson, and to know how chances add and multiply.*

# %%
from random import Random
from statistics import fmean

import coursekit
from coursekit.algorithms import draw, shares, total_variation
from coursekit.labs import pacman
from coursekit.views import charts

check = coursekit.lesson("21")
hunt = pacman.hunt
hunt.get_ready()

# %% [markdown]
# In our pictures she is a firefly, and the ghosts are a bat, a spider and a crab. Try it first, with
# one ghost in a small maze. Its sound is above the picture. To catch it, step onto its cell.

# %%
coursekit.play("hunt", "me", map="theta ghosts=1")

# %% [markdown]
# What did you keep in your head while you played? Here is what a good hunter keeps in hers, against three
# ghosts. We have drawn the ghosts for you, but she does not see them.

# %%
hunt.watch("champion", seed=2)

# %% [markdown]
# Notice that she never decides where a ghost *is*. She keeps a chance for every cell where it *may be*,
# and each mark's area shows that chance. Such a table of chances is a **belief**. It is a dictionary
# whose values add up to 1. A cell that is missing has no chance.
#
# ## One sound
#
# The ghost's cell is the **hidden state**, and the sound is the **evidence**. The **sensor model** says how
# one causes the other. Sound passes through hedges, so it measures the steps across plus the steps down.

# %%
night = hunt.maze("yard")
her = night.start
print(f"She is at {her}. A ghost at (5, 7) makes each sound with this chance:")
print(night.sounds((5, 7), her))

# %% [markdown]
# That goes from cause to effect, but she needs the other direction. Suppose that she hears a 7. For each
# cell, we can ask: *if* the ghost were here, what would be the chance of a 7? That is the cell's
# **likelihood**, and `night.likelihood(7, her)` gives them all.
#
# Now imagine a million nights. In a share $P(\text{cell})$ of them, the ghost is in a given cell: that
# is her belief before listening, the **prior**. In a share $P(\text{sound} \mid \text{cell})$ of
# *those*, it makes a 7. She did hear a 7, so we throw away all the other nights, and count what is
# left:
#
# $$P(\text{cell} \mid \text{sound}) = \frac{P(\text{cell}) \; P(\text{sound} \mid \text{cell})}
# {\text{the sum of that, over all cells}}$$
#
# This is **Bayes' rule**, and its result is the **posterior**. Multiply, and then divide by the total
# so that the chances add up to 1 again. That last step is called **normalising**.
#
# ### Exercise 1: Bayes' rule
# *Warm-up, about 8 minutes.*
#
# Return the posterior, as a new dictionary. A state that is missing from `likelihood` has a likelihood
# of 0. If the total is 0, the sound was impossible by this belief, and we cannot divide. Then return
# the belief as it was.
#
# <!-- hints: bayes -->


# %%
def bayes(belief, likelihood):
    """The belief after one piece of evidence."""
    # BEGIN SOLUTION
    weights = {state: p * likelihood.get(state, 0) for state, p in belief.items()}
    total = sum(weights.values())
    if total == 0:
        return dict(belief)
    return {state: weight / total for state, weight in weights.items()}
    # END SOLUTION


# %% [markdown] explains="bayes"
# Likelihoods need not add up to 1. They are the chances of one sound in many places, and not of many things
# of which one must happen. Only how they compare with each other matters.

# %%
check("bayes", bayes)

# %%
my_bayes = check.mine("bayes")
ring = my_bayes(night.anywhere(), night.likelihood(7, her))
hunt.show(night, her, ring, caption="Her belief after hearing one 7.")

# %% [markdown]
# Notice the wide band. It is the part of a ring round her that lies inside the maze. Today's posterior
# is tomorrow's prior, so we can use the rule again for each sound.
#
# ### Predict
#
# This ghost is asleep, and does not move. She stands still too, and listens 200 times. Will she then
# know its cell? Choose `"yes"` or `"no"`.

# %%
after_200_sounds = "no"  # SOLUTION
check("after_200_sounds", after_200_sounds)

# %% tags=["spoiler"]
rng, sleeper, belief, frames = Random(0), (5, 7), night.anywhere(), []
for place, times in [(her, 1), (her, 4), (her, 195), ((4, 10), 10), ((1, 4), 10)]:
    for _ in range(times):
        sound = draw(night.sounds(sleeper, place), rng)
        belief = my_bayes(belief, night.likelihood(sound, place))
    frames.append(
        hunt.show(
            night, place, belief, sleeper, f"{times} more sounds, heard at {place}."
        )
    )
hunt.film(frames, "A sleeping ghost", poster=2)

# %% [markdown]
# Step through the five frames. Notice that 200 sounds make the ring thin, but it is still a ring. More
# of the same evidence removes noise, and not ignorance. In the last two frames, a few sounds from
# *another place* settle it. Satellite navigation finds you in the same way, from several distances.
#
# ## Time passes
#
# Real ghosts move, so old evidence goes out of date. The **transition model** says how they move. These are
# shy: a step away from her is twice as likely as any other choice.

# %%
moves = night.moves(her)
print(moves[5, 7])

# %% [markdown]
# Where a ghost goes depends only on where it is now, and each sound depends only on where it is then. A
# hidden state with those two properties is a **hidden Markov model**. It is why she need not remember the
# sounds: her belief holds all that they can tell her.
#
# To be in a cell next, the ghost must be somewhere now, and move from there. So add up over all the places
# that it could come from:
#
# $$P(\text{next} = b) = \sum_a P(\text{now} = a) \; P(a \to b)$$
#
# ### Exercise 2: one tick later
# *About 10 minutes.*
#
# `moves[a]` is a dictionary from each next state to its chance. Return the belief one tick later, as a new
# dictionary. The ghost may reach states that `belief` does not have yet.
#
# <!-- hints: elapse -->


# %%
def elapse(belief, moves):
    """The belief after one move that she has not seen."""
    # BEGIN SOLUTION
    later = {}
    for state, p in belief.items():
        for next_state, chance in moves[state].items():
            later[next_state] = later.get(next_state, 0) + p * chance
    return later
    # END SOLUTION


# %% [markdown] explains="elapse"
# Each state hands out all of its chance to its neighbours, so the total stays at 1, and there is nothing to
# normalise. Pushing forwards in this way costs only a few steps for each state.

# %%
check("elapse", elapse)

# %%
my_elapse, belief, frames = check.mine("elapse"), {(9, 7): 1}, []
for tick in range(201):
    if tick in (0, 1, 2, 3, 5, 10, 20, 50, 200):
        frames.append(hunt.show(night, her, belief, caption=f"After {tick} ticks."))
    belief = my_elapse(belief, moves)
hunt.film(frames, "She saw it once, and then covered her ears", poster=5)

# %% [markdown]
# Press play, and notice that certainty melts. But it does not melt into "anywhere": in the end the
# ghost is probably in a far corner, wherever it began. The transition model alone knows something.
#
# ## The exact filter
#
# Time spreads a belief, and evidence sharpens it. Doing both in turn, for ever, is called **filtering**.
#
# ### Exercise 3: listening
# *The main exercise, about 12 minutes.*
#
# At each tick she gets a `view`. By then she has moved to `view.me`, the ghosts have moved, and each
# has made its sound, in that order. `view.sounds` is a tuple with the sound of ghost 0, ghost 1 and so
# on, or `None` for a ghost that is caught.
#
# `beliefs` is a dictionary from a ghost's number to last tick's belief. At first it is empty, and for a
# ghost with no belief yet, last tick's is `night.anywhere()`. Return a new dictionary, for the ghosts
# that are still free.
#
# <!-- hints: listen -->


# %%
def listen(beliefs, view):
    """Her belief about each free ghost, one tick on."""
    night, new = view.night, {}
    # BEGIN SOLUTION
    for ghost, sound in enumerate(view.sounds):
        if sound is not None:
            moved = elapse(beliefs.get(ghost, night.anywhere()), night.moves(view.me))
            new[ghost] = bayes(moved, night.likelihood(sound, view.me))
    return new
    # END SOLUTION


# %% [markdown] explains="listen"
# The order follows the world's: the ghost moves and *then* sounds. Each ghost can have its own belief
# because they take no notice of each other. This loop is also called the *forward algorithm*.

# %%
check("listen", listen)

# %% [markdown]
# ### Exercise 4: a whole hunter
# *About 10 minutes.*
#
# Keep `beliefs` up to date with `listen`. Find each free ghost's most likely cell, and go towards the
# nearest of those. `night.distance(a, b)` counts the steps along the paths, and `night.towards(a, b)`
# gives the first move from `a` to `b`. You may use a cleverer rule if you like.
#
# `@coursekit.PerGame` runs the outer function at the start of each game, so each game has new beliefs. The
# `nonlocal` line lets the inner function replace them.
#
# <!-- hints: hunter -->


# %%
@coursekit.PerGame
def hunter(rng, budget):
    beliefs = {}

    def agent(view):
        nonlocal beliefs
        night = view.night
        # BEGIN SOLUTION
        beliefs = listen(beliefs, view)
        peaks = [max(belief, key=belief.get) for belief in beliefs.values()]
        goal = min(peaks, key=lambda cell: night.distance(view.me, cell))
        return night.towards(view.me, goal)
        # END SOLUTION

    return agent


# %% [markdown] explains="hunter"
# Going to the wrong peak is not wasted. Finding nobody there is evidence too, and the next peak rises.

# %%
check("hunter", hunter)

# %%
my_listen, my_hunter = check.mine("listen"), check.mine("hunter")
hunt.watch(my_hunter, my_listen, seed=5, title="Your hunter, and her beliefs")

# %% [markdown]
# Notice beliefs with two separate peaks, and how one peak dies when she walks. How much is memory worth?
# `forgetful` uses Bayes' rule too, but only on the latest sound.

# %%
coursekit.compare("hunt", {"yours": my_hunter, "forgetful": "forgetful"}, games=8)

# %% [markdown]
# A ghost is worth 100, and each tick costs 1. Notice that without memory she may catch nobody: at every
# tick she sees the same wide ring, and it moves with her.
#
# ## When there are too many states
#
# The exact filter visits every state at every tick. The yard has 96. If four ghosts hunted as a team, their
# beliefs could not be kept apart, and there would be 96⁴ states, or 85 million. A real robot's position
# is not a cell at all.
#
# So we do as an opinion poll does, and keep only a sample. Each **particle** is one guess at the state,
# and the belief is the share of the particles in each state. Both steps of the filter have an easy
# form:
#
# - **Time.** Move each particle by chance, as if it were a ghost.
# - **Evidence.** Give each particle its likelihood as a **weight**. Then **resample**: draw a whole
#   new set from the old, each in proportion to its weight. Good guesses get copies, and bad ones die.
#
# ### Exercise 5: resampling
# *About 5 minutes.*
#
# Return a list of as many particles as you were given. `weights` is a list too, and `weights[i]`
# belongs to `particles[i]`. They need not add up to 1. If they are all 0, keep the particles as they
# are. Take all your luck from `rng`, which is a `random.Random`.
#
# <!-- hints: resample -->


# %%
def resample(particles, weights, rng):
    """A new set, with more copies of the heavier particles."""
    # BEGIN SOLUTION
    if not any(weights):
        return list(particles)
    return rng.choices(particles, weights, k=len(particles))
    # END SOLUTION


# %% [markdown] explains="resample"
# This is Bayes' rule. The prior is in how many particles a state has, the likelihood is in their
# weights, and drawing a fixed number does the normalising.

# %%
check("resample", resample)

# %% [markdown]
# ### Exercise 6: the particle filter
# *About 7 minutes.*
#
# Do one tick. `move(particle, rng)` gives one random next state, and `weigh(state)` gives the
# likelihood of the new evidence there. Return the new list of particles.
#
# <!-- hints: particle_step -->


# %%
def particle_step(particles, move, weigh, rng):
    """The particles after one move and one piece of evidence."""
    # BEGIN SOLUTION
    moved = [move(particle, rng) for particle in particles]
    return resample(moved, [weigh(particle) for particle in moved], rng)
    # END SOLUTION


# %% [markdown] explains="particle_step"
# It never lists the states, and it never needs the chance of a move. It only needs to *simulate* one.
# So it works for any world that you can write a program for.

# %%
check("particle_step", particle_step)

# %% [markdown]
# Here are both filters on the same walks. The **total variation** measures how far apart two beliefs
# are: it is the share of one that you must move to make the other.

# %%
my_step = check.mine("particle_step")


def follow(walk, count, rng):
    """The belief of `count` particles, at each tick of a walk."""
    particles, beliefs = rng.choices(list(night.anywhere()), k=count), []
    for view, _ in walk:
        moves, weights = night.moves(view.me), night.likelihood(view.sounds[0], view.me)
        particles = my_step(
            particles,
            lambda cell, rng, moves=moves: draw(moves[cell], rng),
            weights.get,
            rng,
        )
        beliefs.append(shares(particles))
    return beliefs


def error(walk, count):
    exact = {}
    for view, _ in walk:
        exact = my_listen(exact, view)
    return total_variation(follow(walk, count, Random(0))[-1], exact[0])


# %%
walks, counts = [hunt.stroll(seed=seed) for seed in range(8)], [10, 40, 160, 640, 2560]
errors = {"particles": [fmean(error(walk, n) for walk in walks) for n in counts]}
charts.curves(
    "particles", counts, {"Distance from the exact belief": errors}, xscale="log"
)

# %% [markdown]
# Notice that four times as many particles give about half the error, as in any poll. With enough of
# them, it *is* the exact filter. And with too few?

# %%
walk = max(walks, key=lambda walk: error(walk, 10))
frames = [
    hunt.show(night, view.me, belief, ghost, f"Tick {tick}")
    for tick, (belief, (view, ghost)) in enumerate(
        zip(follow(walk, 10, Random(0)), walk, strict=True)
    )
]
hunt.film(frames, "Ten particles")

# %% [markdown]
# Press play. Notice that the particles soon agree with each other, and that they are wrong. Resampling
# can only copy guesses that exist. Once the last particle near the ghost has died by bad luck, no
# evidence can bring it back, but only a lucky move. This is **particle deprivation**. A filter that is
# sure and wrong is more dangerous than one that is unsure, so real robots add a few random particles at
# every step.
#
# ## Not only ghosts
#
# Your two functions never mention a maze. Here a gambler sometimes swaps a fair die for a loaded one, which
# shows a six half of the time. We see only the throws.

# %%
swaps = {"fair": {"fair": 0.95, "loaded": 0.05}, "loaded": {"fair": 0.1, "loaded": 0.9}}
throws, belief, suspicion = "3152461325" + "6636616466" + "2415326143", {"fair": 1}, []
for throw in throws:
    likelihood = {"fair": 1 / 6, "loaded": 0.5 if throw == "6" else 0.1}
    belief = my_bayes(my_elapse(belief, swaps), likelihood)
    suspicion.append(belief["loaded"])
charts.curves(
    "throw", range(1, 31), {"The chance that it is loaded": {"belief": suspicion}}
)

# %% [markdown]
# The loaded die was used for throws 11 to 20. Notice that the belief is a little late at both ends. A
# filter knows only the past.
#
# | | The exact filter | The particle filter |
# |---|---|---|
# | A belief is | A chance for every state | A list of guesses |
# | Time | Spread each chance | Move each guess |
# | Evidence | Multiply and normalise | Weigh and resample |
# | Its cost grows with | The number of states | The accuracy that you want |
#
# ## Challenge: the morning after
# *Homework. Allow an hour.*
#
# You have a recording of a whole night, and must say where the ghost was at each tick. This ghost is
# different. It takes no notice of her, and cannot be caught. It moves at every tick, and
# **never turns back**: it goes to any of the cells in `night.exits(cell).values()` except the one that
# it came from, with equal chances. It may start in any of `night.cells`, even hers.
#
# `recording` is a list with a `(her cell, sound)` for each tick, and `night.likelihood` works as
# before. Return a list with one cell for each tick. A guess is good if it is at most one step from the
# truth.
#
# Two questions will help. Is this ghost's cell really all of its state? And can a sound at tick 20 tell you
# anything about tick 15?
#
# There is a point each for **35%**, **48%** and **82%** of good guesses, in 30 nights. Our solution
# gets about **89%**. In a class we also try unseen nights, and you keep a point if your percentage
# there is within **12** of its target.
#
# <!-- hints: retrace -->


# %%
def retrace(night, recording):
    """The ghost's most likely cell at each tick."""
    # BEGIN SOLUTION
    around = {cell: list(night.exits(cell).values()) for cell in night.cells}
    moves = {
        (last, cell): {(cell, c): 1 / (len(exits) - 1) for c in exits if c != last}
        for cell, exits in around.items()
        for last in exits
    }
    heard = [night.likelihood(sound, her) for her, sound in recording]
    belief, filtered = dict.fromkeys(moves, 1), []
    for fit in heard:
        belief = bayes(elapse(belief, moves), {s: fit[s[1]] for s in moves})
        filtered.append(belief)

    future, guesses = dict.fromkeys(moves, 1), []  # the likelihood of all later sounds
    for belief, fit in zip(filtered[::-1], heard[::-1], strict=True):
        near = {}
        for (_, cell), p in bayes(belief, future).items():
            for guess in [cell, *around[cell]]:
                near[guess] = near.get(guess, 0) + p
        guesses.append(max(near, key=near.get))
        future = {
            state: sum(p * fit[s[1]] * future[s] for s, p in nexts.items())
            for state, nexts in moves.items()
        }
    return guesses[::-1]
    # END SOLUTION


# %% [markdown] explains="retrace"
# The state is the pair of the last cell and this one, which makes it a Markov model again. Then a
# second pass, backwards in time, finds how well each state explains all the *later* sounds, and Bayes'
# rule joins the two. That is *smoothing*, by the forward-backward algorithm.

# %%
check("retrace", retrace)

# %%
check.progress()

# %% [markdown]
# ## Further reading
#
# - Russell and Norvig, *Artificial Intelligence: A Modern Approach*, 4th edition: the chapter "Probabilistic
#   Reasoning over Time" has filtering, smoothing and particles.
# - Thrun, Burgard and Fox, *Probabilistic Robotics*, where the hidden state is the robot's own position.
# - Hunting ghosts by noisy distances is an idea from DeNero and Klein, "Teaching Introductory Artificial
#   Intelligence with Pac-Man".
#
# That is the end of the course. You have written agents that search, plan, learn and infer. The strongest
# programs do several of these at once, so pick a game, and join two of yours.
