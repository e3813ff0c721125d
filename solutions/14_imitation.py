# %% [markdown]
# # 14 · Supervised learning and imitation
#
# *A network that learns to drive by watching*
#
# Nobody told the car below about circles, braking distances or racing lines. It is 26,000 numbers,
# and they began as noise. It drove badly, a teacher said what it should have done, and the numbers
# changed a little. Later a stopwatch took the teacher's place. That is all that ever happened to it.
#
# **How do you know which way to change 26,000 numbers at once? And if a pupil copies its teacher
# almost perfectly, why does it still crash?**
#
# *About 90 minutes. You need lesson 13, the network of lesson 12, the chain rule, and a little
# NumPy.*

# %%
import numpy as np

import coursekit
from coursekit.games.racing import instructor, neural, piloting
from coursekit.labs import racing

check = coursekit.lesson("14")
racing.get_ready()
school = racing.school

# %% [markdown]
# Here it is on the track that sent our full-speed driver into the barrier.

# %%
coursekit.play("racing", "champion", map="needle", ticks=850, title="The champion")

# %% [markdown]
# Notice how it moves to the outside before the tightest bend. It learned that from its teacher,
# and polished it by practice.
#
# ## Your turn to teach
#
# Today you are a teacher too. Drive **at least one whole lap**, in a style of your own: keep to one
# side, or go slowly in the bends. The game tells you when a lap has been recorded. It goes in the
# folder `my-laps`, and is still there tomorrow.

# %%
coursekit.play("racing", "me")

# %% [markdown]
# Every tick of it is an **example**. The **inputs** are the four sensors of lesson 13, and the
# **targets** are the steering and speed that you chose. All six are scaled to lie near −1 to 1.
#
# Finding a function from examples of its inputs and targets is **supervised learning**. The function
# that we want is a **policy**: a rule that gives an action for each observation. Learning a policy
# from a teacher's recorded actions is called **behavioural cloning**. It differs from the
# reinforcement learning of lessons 6 and 7, where nobody gives the right action, and the agent must
# find it by trying actions and receiving rewards.
#
# This cell lists your laps, with any from lesson 13. Choose which to teach from: `"all"`, `"latest"`,
# or their numbers, such as `[2, 3]`. Run it again whenever you have driven more.

# %%
mine = school.my_laps(use="all")
school.show_examples({"your laps": mine})

# %% [markdown]
# Notice that the speeds on the right have the shape of a hill: high on the straights, and lower in
# left and right bends. That is part of your policy, and we want a machine that can find it.
#
# ## A neural network
#
# A **layer** is a pair `(weights, biases)`. Each of its units adds up the values before it, each
# times a weight, and adds a bias. With one example in each row, these totals are `values @ weights +
# biases`, where `@` is NumPy's matrix product: it does all of those multiplications and sums at
# once.
#
# However many layers of sums we use, their graph is a straight line, and never a hill. So each
# *hidden* unit, in a layer before the last, passes on its total if that is positive, and 0 if not.
# This function is the **ReLU** (rectified linear unit). The last layer uses `np.tanh` instead, to
# keep the controls between −1 and 1.

# %%
untrained = school.new_layers()
print([(weights.shape, biases.shape) for weights, biases in untrained])
school.show_network(untrained, neural.inputs([-0.6, 0.1, 0.9, 30]))

# %% [markdown]
# Notice that about half of the hidden units are dark. Their value is 0, and we call them
# **inactive**. Which half depends on the inputs, and that is how one network can behave differently
# in different places.
#
# ### Exercise 1: the forward pass
# *Warm-up, about 8 minutes.*
#
# `layers` is a list of layers, and `inputs` is an array with one example in each row. Return a list
# of arrays: the inputs, and then the values of each layer in turn, after its ReLU or its tanh. We
# shall need the middle ones later. There may be any number of layers, even just one. Do not change
# the arguments.
#
# <!-- hints: forward -->


# %%
def forward(layers, inputs):
    """The values at every stage, from the inputs to the outputs."""
    # BEGIN SOLUTION
    values = [inputs]
    for i, (weights, biases) in enumerate(layers):
        total = values[-1] @ weights + biases
        values.append(np.tanh(total) if i == len(layers) - 1 else np.maximum(total, 0))
    return values
    # END SOLUTION


# %% [markdown] explains="forward"
# There is no loop over the examples, or over the units. The matrix product does both, and that is
# most of why networks are quick.

# %%
check("forward", forward)

# %% [markdown]
# ## Gradient descent
#
# A **loss** is one number that says how wrong a network is on some examples. Ours is the *mean
# squared error*, the mean of `(outputs - targets) ** 2`, which `school.error` calculates. In lesson
# 12 we had only a score for a whole game, so we changed weights at random and kept the lucky ones.
# Here we can do better, and ask of one weight: if you were a little larger, what would happen to the
# loss? Trying it is the method of **finite differences**.


# %%
def finite_difference(layers, examples, small=1e-6):
    """The slope of the loss, for one weight of the first layer."""
    losses = []
    for change in (small, -small):
        weights, biases = layers[0]
        weights = weights.astype(float)  # a copy
        weights[2, 5] += change
        losses.append(school.error([(weights, biases), *layers[1:]], examples))
    return (losses[0] - losses[1]) / (2 * small)


rulebook = neural.generated(10_000, np.random.default_rng(0))  # the training set
print(f"{finite_difference(untrained, rulebook):+.3f}")

# %% [markdown]
# That is the weight's **slope**, or partial derivative. If it is positive, a larger weight means a
# larger loss, so we should make the weight smaller. The steeper the slope, the more it is worth
# moving. All the slopes together are the **gradient**, and moving every weight and bias in this way
# is **gradient descent**. The **learning rate** sets the size of the step.
#
# ### Exercise 2: gradient descent
# *About 5 minutes.*
#
# `slopes` has the same shape as `layers`. Return a new list of `(weights, biases)`, in which each
# number has moved against its slope, by `rate` times that slope. Do not change the old list or its
# arrays.
#
# <!-- hints: descend -->


# %%
def descend(layers, slopes, rate):
    """The layers, one step farther downhill."""
    # BEGIN SOLUTION
    return [
        (weights - rate * weight_slopes, biases - rate * bias_slopes)
        for (weights, biases), (weight_slopes, bias_slopes) in zip(
            layers, slopes, strict=True
        )
    ]
    # END SOLUTION


# %% [markdown] explains="descend"
# The slopes are true only just here, so the step has to be small. On arrays, `-=` changes the
# original, and we are about to start several pupils from the same untrained layers.

# %%
check("descend", descend)

# %% [markdown]
# ### Predict
#
# Finite differences take two forward passes for each number, which is 52,000 passes for one step of
# the champion's. A better method gets the very same slopes. About how many passes' worth of work does
# it need? Give a number.

# %%
passes_needed = 3  # SOLUTION
check("passes_needed", passes_needed)

# %% [markdown]
# ## Back-propagation
#
# A unit's **delta**, $\delta$, is the slope of the loss with respect to the unit's total, before the
# ReLU or the tanh. **Back-propagation** finds the deltas of the last layer first, and passes them
# back towards the inputs. We picture the inputs at the bottom, so *below* means nearer to the inputs.
# It takes three uses of the chain rule.
#
# **At the outputs.** The loss is a mean of $n$ squares, one for each output $y$ of each example,
# whose target is $t$. The slope of $(y - t)^2$ is $2(y - t)$, and the slope of $y = \tanh$ is
# $1 - y^2$. So
#
# $$\delta = \frac{2\,(y - t)}{n}\,(1 - y^2).$$
#
# **From deltas to slopes.** A bias is added directly to the total, so its slope is the unit's delta.
# A weight is multiplied by a value from below first, so its slope is that value times the delta.
# Both are added up over the examples. (`array.sum(axis=0)` adds the rows of an array together.)
#
# **One layer down.** A hidden unit feeds every unit above it, so its delta is the sum of all theirs,
# each times the weight between them. But if the unit was inactive, a small change in its total would
# have had no effect, and its delta is 0.
#
# The shapes tell you how to write each product. Here are some for 64 examples:
#
# | Array | Shape |
# |---|---|
# | The values below | 64 × 16 |
# | The weights, and so their slopes | 16 × 2 |
# | The deltas above | 64 × 2 |
#
# ### Exercise 3: back-propagation
# *The main exercise, about 25 minutes.*
#
# `values` is what `forward` gave, and `targets` has the shape of its last array. Return a
# `(weight slopes, bias slopes)` for each layer, in the order of `layers`. Each array must have the
# shape of the one that it belongs to. Do not change `layers`. We check yours against finite
# differences.
#
# <!-- hints: backward -->


# %%
def backward(layers, values, targets):
    """The slope of the loss for every weight and bias."""
    # BEGIN SOLUTION
    outputs = values[-1]
    delta = 2 * (outputs - targets) / outputs.size * (1 - outputs**2)
    slopes = []
    for i in reversed(range(len(layers))):
        weights, below = layers[i][0], values[i]
        slopes.append((below.T @ delta, delta.sum(axis=0)))
        delta = (delta @ weights.T) * (below > 0)
    return slopes[::-1]
    # END SOLUTION


# %% [markdown] explains="backward"
# Each layer costs two matrix products, where the forward pass took one. Finite differences work out
# the effect of the upper layers again for every weight below them. Back-propagation works it out
# once, and shares it. The largest networks in the world are trained by this loop.

# %%
check("backward", backward)

# %% [markdown]
# Here is what yours says about the weight that we changed by hand.

# %%
my_forward, my_backward = check.mine("forward"), check.mine("backward")
my_descend = check.mine("descend")
slopes = my_backward(untrained, my_forward(untrained, rulebook[0]), rulebook[1])
print(f"{slopes[0][0][2, 5]:+.3f}")

# %% [markdown]
# It is the same slope that finite differences gave, and the other 113 came with it. Here is the
# whole of training: one step of gradient descent, taken 3,000 times. Each step looks at a random
# **batch** of only 64 examples, which gives a rough gradient at a small cost. The learning rate
# falls slowly to 0. Three networks, which we call pupils, will try three rates.


# %%
def learn(layers, inputs, targets, rate):
    """One step downhill, on one batch of examples."""
    slopes = my_backward(layers, my_forward(layers, inputs), targets)
    return my_descend(layers, slopes, rate)


# %% [markdown]
# You may stop any training in this lesson, and run its cell again to carry on, even tomorrow.
# `rates.save("rates.json")` keeps the pupils in a file of your own, which `coursekit.load` opens.

# %%
three = {f"rate {r}": school.Pupil(untrained, rulebook, r) for r in (0.01, 1, 30)}
rates = coursekit.train("racing", school.Pupils(three, learn), steps=3000)

# %% [markdown]
# The chart shows each pupil's loss. Notice that with a small rate it falls slowly. With a very large
# one, every step goes too far, and the loss stays high.
#
# The examples that a network learns from are its **training set**. A low loss on those could mean
# that it has only memorised them. So we also measure the loss on a **test set**: examples that it
# has never seen. Both of ours are artificial: random sensor readings, each answered by a simple
# formula that we call the `instructor`. So the best pupil, the graduate, has never seen a road.
# Let's show it one.

# %%
graduate = rates.layers["rate 1"]
test_set = neural.generated(10_000, np.random.default_rng(2))
print(f"Loss on the training set: {school.error(graduate, rulebook):.4f}")
print(f"Loss on the test set:     {school.error(graduate, test_set):.4f}")
racing.paths(
    {"untrained": school.driver(untrained), "graduate": school.driver(graduate)},
    on="serpent",
)

# %% [markdown]
# Notice that the two losses are nearly equal, so it has learned the rule and not just the examples.
# And it finishes a lap at its first attempt.
#
# ## Distribution shift
#
# Artificial examples seem a strange way to learn. Surely a real lap by the instructor would be
# better? We shall try behavioural cloning of one, with five pupils. They differ only in the random
# weights that they start from.

# %%
perfect = school.demonstration(instructor, on="serpent", seconds=90)
five = {f"pupil {i + 1}": school.Pupil(school.new_layers(i), perfect) for i in range(5)}

# %%
copiers = coursekit.train("racing", school.Pupils(five, learn), steps=3000)

# %% [markdown]
# Notice how low their losses are on their training set. The graduate's is over twice as large.

# %%
print("Their losses:", *(f"{error:.4f}" for error in copiers.errors.values()))
print(f"The graduate's, on its own examples: {school.error(graduate, rulebook):.4f}")

# %% [markdown]
# ### Predict
#
# They now drive the very same track, from the very same start. How many of the five stay on the road?
# Choose `"all"`, `"some"` or `"none"`.

# %%
stay_on = "some"  # SOLUTION
check("stay_on", stay_on)

# %% tags=["spoiler"]
racing.paths(copiers.drivers, on="serpent laps=1")

# %% [markdown]
# Notice that the crosses are not all at the hard parts. Some pupils leave the road on a *straight*.
# Compare what the instructor showed them with what one of them met.

# %%
met = school.demonstration(copiers.drivers["pupil 1"], on="serpent", seconds=5)
school.show_examples({"the instructor's lap": perfect, "the pupil's first 5 s": met})

# %% [markdown]
# Notice, on the left, that the instructor's centring stays far from ±1, and its angle near 0. It
# never went wrong, so it never showed how to come back. The pupil makes a tiny error, which takes it
# somewhere a little strange, where it makes a larger one.
#
# This is **distribution shift**: the inputs that a network meets in use are unlike those of its
# training set. A policy causes that itself, since its actions decide what it sees next. Even a test
# set would not warn us, if it came from the *teacher's* driving too.
#
# A real driving instructor sits in the passenger seat. **The pupil drives, and the teacher says what
# it should have done.**
#
# ### Exercise 4: corrections
# *About 10 minutes.*
#
# `pupil` and `expert` are policies: give either a state, and it returns an action. `step(state,
# action)` gives the next state, or `None` if the drive is over. A state may be any other value, even
# 0. Let the pupil drive for at most `ticks` steps, which may be 0. Return a list with a `(state, the
# expert's action)` for every state in which the pupil had to choose, in order, whether or not the
# two agree.
#
# <!-- hints: corrections -->


# %%
def corrections(pupil, expert, state, step, ticks):
    """What the expert would have done, wherever the pupil went."""
    # BEGIN SOLUTION
    examples = []
    while state is not None and len(examples) < ticks:
        examples.append((state, expert(state)))
        state = step(state, pupil(state))
    return examples
    # END SOLUTION


# %% [markdown] explains="corrections"
# The expert's action is written down and never taken. The pupil's is taken and never written down.
# Swap either, and you are back to copying the teacher's lap, or to teaching the pupil its own
# mistakes.

# %%
check("corrections", corrections)

# %% [markdown]
# We add the corrections to the training set, and train again. Repeating that is called **DAgger**,
# for *dataset aggregation*. It cures distribution shift, because the training set comes to hold the
# states that the pupil really meets. Before each round of 3,000 steps, `corrected` takes a pupil for
# a drive. Then the pupil starts again from its first weights, on all its examples.

# %%
my_corrections = check.mine("corrections")


def corrected(layers, examples):
    pupil = school.driver(layers)
    lesson = my_corrections(
        lambda state: pupil.controls(state.observe()),
        lambda state: instructor(state.observe()),
        racing.placed("serpent", distance=-8),
        school.step,
        2500,
    )
    return neural.joined([examples, school.as_examples(lesson)])


# %%
pupils = coursekit.train("racing", copiers.coached(corrected), steps=2 * 3000)

# %% [markdown]
# Notice the fresh start at step 3,000. The losses end *higher* than they did for the perfect lap,
# since the examples are more varied. Now for the road.

# %%
racing.paths(pupils.drivers, on="serpent laps=1")

# %% [markdown]
# Notice that two rounds have cured them all, with the same network and the same teacher. The
# champion began with this loop, run forty times, with a longer view of the road and a better expert.
#
# ## A car that drives like you
#
# Now we can use your laps safely. Márquez trained his opponents in two stages: artificial examples
# first, to cover every situation, and then a player's own laps, for style. We keep a few of the
# artificial ones in the training set, as a reminder of what to do near the edge. The result is your
# *double*: a network that drives like you.

# %%
mixture = neural.joined(
    [mine, neural.generated(len(mine[0]) // 6, np.random.default_rng(1))]
)
beginner = school.Pupils({"your double": school.Pupil(graduate, mixture)}, learn)
understudy = coursekit.train("racing", beginner, steps=3000)

# %% [markdown]
# Notice that this loss stops falling above 0. Nobody does exactly the same thing in the same place
# twice.

# %%
double = understudy.drivers["your double"]
racing.speeds({"graduate": school.driver(graduate), "your double": double})

# %% [markdown]
# Notice how your double's speeds have moved away from the graduate's, and towards the hill in your
# own examples. It knows nothing of other cars, so `piloting` puts it under a finite-state machine
# like last lesson's. The network follows the road, and the rules overtake and recover. Márquez's
# opponents were such a **hybrid**. Race against your double.

# %%
racing.play(rivals=[piloting(double), "hybrid"], folder="my-races")

# %% [markdown]
# Notice that it has your habits but not your occasional mistakes. When you did different things in
# the same place, the lowest loss lies in the middle. That is a danger too: teach it to pass a post
# on the left *and* on the right, and it will drive into the post.
#
# ## Your networks on the ladder
#
# Here is the ladder of lesson 13, on the same five tracks, with the driver that you wrote there. Two
# networks join it, both trained by your own code: your double, and the DAgger pupil with the lowest
# loss. Neither was trained on these tracks, so this is a test set of whole laps.

# %%
yours = {
    "your rules": check.mine("racing_agent"),
    "your pupil": pupils.agent,
    "your double": piloting(double),
}
ladder = {name: name for name in ("hybrid", "steering", "states", "champion")}
coursekit.compare("racing", yours | ladder, games=5)

# %% [markdown]
# Notice that your pupil is close to `hybrid`, which had the same teacher, and that both are slower
# than your rules. A policy that imitates is only about as good as its teacher, and the instructor is
# cautious, since its sensors see only 40 m. The champion began by the same method, with a
# teacher that knows the racing line. To beat that teacher, it had to practise against the clock.
#
# Your pupil also leaves the road on some of these tracks. All its corrections came from one track,
# so a new kind of bend is distribution shift again. The champion was corrected on over a thousand.
#
# ## What you have built
#
# You wrote the forward pass, back-propagation and gradient descent, and with them turned three kinds
# of training set into a policy.
#
# | Training set | It teaches | But |
# |---|---|---|
# | A perfect lap (behavioural cloning) | The ideal | Distribution shift: never how to recover |
# | Artificial readings | A little of everything | Far too many are needed for the champion's 56 inputs |
# | The pupil's own laps (DAgger) | What to do where it really goes | The teacher must be there to ask |
#
# ## Challenge: twelve questions
# *Homework. Allow 20 minutes.*
#
# Teachers are expensive. You may ask the instructor about at most **twelve** situations, so choose a
# training set that leaves little distribution shift. Return it as a list of `(centring, angle, bend,
# distance)`. Centring lies from −1 to 1, `angle` and `bend` from −3.2 to 3.2 radians, and the
# distance from 0 to 40. Right is positive.
#
# We train twelve pupils on the answers, and each drives three new tracks. A drive lasts 20 seconds,
# or until the car leaves the road. The score is their distance, as a share of the instructor's,
# leaving out the worst six drives. There is one point for **65%**, and all three for **94%**. Random
# readings from the whole ranges get about half, and our solution about **99%**.
#
# In a class we also drive unseen tracks, and you keep a point if your percentage there is within
# **15** of its target.
#
# <!-- hints: twelve_questions -->


# %%
def twelve_questions():
    """The sensor readings that are most worth asking about."""
    # BEGIN SOLUTION
    straights = [(0, 0, 0, 20), (0, 0, 0, 40)]
    rights = [
        (1, 0, 0, 20),
        (0, 0.15, 0, 20),
        (0, 0, 1, 8),
        (0, 0, 1, 20),
        (0, 0, 1, 32),
    ]
    lefts = [
        (-centring, -angle, -bend, distance)
        for centring, angle, bend, distance in rights
    ]
    return straights + rights + lefts
    # END SOLUTION


# %% [markdown] explains="twelve_questions"
# Each question changes one thing from a plain straight, so the pupil can tell which input caused
# the answer. Each comes with its mirror image, because a network does not know that left and right
# are alike. And the mistakes are small ones, of the size that a pupil really makes. Choosing the
# examples often does more good than enlarging the network.

# %%
check("twelve_questions", twelve_questions)

# %%
check.progress()

# %% [markdown]
# ## Further reading
#
# - Russell and Norvig, *Artificial Intelligence: A Modern Approach*, 4th edition: chapter 19 for
#   supervised learning, loss and test sets, and chapter 21 for neural networks. Chapter 22 compares
#   imitation with reinforcement learning. (In the Global Edition, the last two are 22 and 23.)
# - Goodfellow, Bengio and Courville, *Deep Learning*: chapter 5 for the basics of machine learning, and
#   chapter 6 for back-propagation.
# - Ross, Gordon and Bagnell, "A Reduction of Imitation Learning and Structured Prediction to No-Regret
#   Online Learning" (2011), which introduced DAgger.
#
# That was the last of the five games. Next: [Ratings and confidence intervals](15_match_day.ipynb),
# where you find out which of your agents is really the best, and enter it in a tournament.
