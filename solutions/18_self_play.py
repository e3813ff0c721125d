# %% [markdown]
# # 18 · Self-play and AlphaZero
#
# *The pupil who is its own teacher*
#
# Lesson 14's network copied an expert, so it could never be much better than the expert. Today there is
# no expert. A network with random weights will play against itself, and learn from those games. That
# sounds impossible. Yet it is how AlphaZero learnt chess and Go, and in about half a minute it will
# work on your laptop.
#
# **If both players know nothing, where does the knowledge come from?**
#
# *About 90 minutes. You need the tree search of lesson 17, and the idea of a network from lesson 14.*

# %%
import math
from random import Random

import coursekit
from coursekit.algorithms import Brain, Node, most_visited, outcome, side
from coursekit.games.football import BOARD, Pitch, Refereed, minimax_agent
from coursekit.labs import football
from coursekit.views import charts

check = coursekit.lesson("18")
football.get_ready()
back_up = check.mine("back_up")

# %% [markdown]
# Here is an opponent that did not exist until you ran the cell. It has played 60 games, all against
# itself, on a small pitch.

# %%
beginner = coursekit.train("football", "alphazero", games=60)
coursekit.play("football", "me", beginner, map="4x6")

# %% [markdown]
# Notice that it already punishes a careless move. The curves are its two kinds of error. Do not worry
# that one of them rises: we shall see why.
#
# ## A network with two heads
#
# Lesson 17 ended with two wishes: a guess at which moves deserve a look, and a guess at who is winning.
# One network can give both, from two groups of outputs that are called **heads**.
#
# - The **policy head** gives each legal move a **prior**: a chance, before any search, that it is best.
# - The **value head** gives a number from −1 to 1: how the game will end **for the player to move**.
#
# A `Brain` is such a network. It sees 66 numbers, always from the mover's side: for each move, whether
# it bounces, whether a shot could follow, and where the ball could go next. Nothing says what is good.

# %%
start = Refereed.of(Pitch(4, 6).kickoff().play("6 3"))
for brain in (Brain(BOARD), beginner.brain):
    priors, value = brain.evaluate(start)
    print(
        f"value {value:+.2f}, priors", {move: round(p, 2) for move, p in priors.items()}
    )
football.show(start, digits=True)

# %% [markdown]
# Notice that a new brain, in the first line, has no opinions at all. (`Refereed` is a state that counts
# the game as won as soon as the mover has a shot. That helps any search a great deal.)
#
# ## A search that takes advice
#
# UCB tries every move once before it tries any twice. With a prior $P$ for each move, we can do better.
# Give each move a bonus that starts in proportion to its prior, and shrinks as the move is visited:
#
# $$\text{appeal} = \text{mean} + c \, P \, \frac{\sqrt{N}}{1 + n}$$
#
# As before, $n$ is the move's visits, and $N$ is the node's. This rule is called **PUCT**. At first the
# means are all 0, so the priors decide. As $n$ grows the bonus fades, and the results decide. So the
# network's advice is followed at once, but it can be overruled.
#
# ### Exercise 1: PUCT
# *Warm-up, about 8 minutes.*
#
# `node.priors` has a prior for every legal move. Return the **move** with the highest appeal. A move
# that is not in `node.children` yet has a mean of 0 and no visits. As in lesson 17, `child.mean` is for
# blue. `side(player)` gives 1 for blue and −1 for orange.
#
# <!-- hints: puct_move -->


# %%
def puct_move(node, c=1.5):
    """The most appealing move, for the player who chooses."""

    # BEGIN SOLUTION
    def appeal(move):
        child = node.children.get(move) or Node(None)
        bonus = c * node.priors[move] * math.sqrt(node.visits) / (1 + child.visits)
        return side(node.position.player) * child.mean + bonus

    return max(node.priors, key=appeal)
    # END SOLUTION


# %% [markdown] explains="puct_move"
# There is no infinity this time. A move with a tiny prior may never be tried, which is how AlphaZero
# copes with the 361 first moves of Go.

# %%
check("puct_move", puct_move)

# %% [markdown]
# The value head replaces the rollout. So a simulation is now:
#
# 1. Start at the root. While the node has priors, go to the child of `puct_move`. If that child does
#    not exist yet, make it.
# 2. If the game is over there, the value is `outcome(position)`, which is for blue.
# 3. If not, call `evaluate(position)`. Store the priors in the node, and turn the value into blue's.
# 4. Back up that value along the path.
#
# ### Exercise 2: the guided search
# *The main exercise, about 15 minutes.*
#
# Return the root after `simulations` of these. A new node's `priors` are empty, so the first simulation
# only evaluates the root. You have `back_up(path, value)` from lesson 17.
#
# <!-- hints: guided_search -->


# %%
def guided_search(position, evaluate, simulations):
    """The root of a tree that has grown with a network's advice."""
    # BEGIN SOLUTION
    root = Node(position)
    for _ in range(simulations):
        node, path = root, [root]
        while node.priors:
            move = puct_move(node)
            if move not in node.children:
                node.children[move] = Node(node.position.after(move))
            node = node.children[move]
            path.append(node)
        if node.position.moves:
            node.priors, value = evaluate(node.position)
            back_up(path, side(node.position.player) * value)
        else:
            back_up(path, outcome(node.position))
    return root
    # END SOLUTION


# %% [markdown] explains="guided_search"
# The network speaks for the mover, so that one network serves both sides. The tree speaks for blue.
# `side` translates, and forgetting it gives a search that helps the opponent on every second turn.

# %%
check("guided_search", guided_search)

# %%
my_search = check.mine("guided_search")
root = my_search(start, beginner.brain.evaluate, 200)
football.show_tree(root, "200 simulations, with the beginner's advice.")

# %% [markdown]
# Notice how narrow and deep it is, with only 200 simulations. Compare the visits with the beginner's
# priors above. Where they differ, the search has changed its mind.
#
# ## Where the knowledge comes from
#
# That change of mind is the answer to our question. The search starts from the network's opinion, and
# then looks ahead with the **rules**, which are never wrong. So *network plus search* is a little
# stronger than the network alone. That gives us a teacher:
#
# - Teach the policy head to predict each move's **share of the visits**.
# - Teach the value head to predict **how the game went**.
#
# A better network makes a better search, which is a better teacher. The knowledge enters at the ends of
# games, where the rules say who has won, and each round carries it further back.
#
# AlphaZero's value target was the result alone. But one late blunder changes the result of every
# position before it, and we can afford few games. So we take the average of the result and the search's
# own `root.mean`.
#
# ### Exercise 3: training targets
# *About 10 minutes.*
#
# `roots` has the search tree of each move of one game, and `result` is its value for blue. For each root,
# in order, return a `(position, shares, value)`.
#
# - `shares` is a dictionary from each child's move to its share of the *children's* visits.
# - `value` is the average of `result` and `root.mean`, turned into a value **for that position's mover**.
#
# <!-- hints: training_targets -->


# %%
def training_targets(roots, result):
    """What the network should have said in each position of a game."""
    # BEGIN SOLUTION
    examples = []
    for root in roots:
        total = sum(child.visits for child in root.children.values())
        shares = {move: child.visits / total for move, child in root.children.items()}
        value = side(root.position.player) * (result + root.mean) / 2
        examples.append((root.position, shares, value))
    return examples
    # END SOLUTION


# %% [markdown] explains="training_targets"
# The root has one visit more than its children, from its own evaluation. The shares say more than the
# move that was played: they also say which moves were nearly as good.

# %%
check("training_targets", training_targets)

# %% [markdown]
# ### Exercise 4: a game against itself
# *About 8 minutes.*
#
# Until the game is over: search, keep the root, and play a move. Then return the game's training targets.
#
# Nothing in this search is random, so the most visited move would give the same game every time. Draw
# each move with a chance **in proportion to its visits**. `rng.choices(items, weights)[0]` does that.
#
# <!-- hints: self_play -->


# %%
def self_play(position, evaluate, simulations, rng):
    """The training targets of one game from this position."""
    # BEGIN SOLUTION
    roots = []
    while position.moves:
        roots.append(guided_search(position, evaluate, simulations))
        children = list(roots[-1].children.values())
        chosen = rng.choices(children, [child.visits for child in children])[0]
        position = chosen.position
    return training_targets(roots, outcome(position))
    # END SOLUTION


# %% [markdown] explains="self_play"
# This is the explore-or-exploit problem again, between games. A move that the search doubts is still
# played now and then, so the network gets to see what comes of it.

# %%
check("self_play", self_play)

# %% [markdown]
# ## The loop
#
# The positions of one game are nearly the same, and have the same result. A network that studied only
# the latest game would learn "whoever is near the left wall wins", and forget all the rest. So examples
# go into a **replay buffer**, and we study random batches from all of it. Old examples came from a weaker
# player, so the buffer has a limit.
#
# ### Exercise 5: the replay buffer
# *About 4 minutes.*
#
# Add `examples` to the end of the list `buffer`. If it then holds more than `capacity`, remove the
# oldest. Change the list itself, and return nothing.
#
# <!-- hints: remember -->


# %%
def remember(buffer, examples, capacity):
    """Keep only the newest `capacity` examples."""
    # BEGIN SOLUTION
    buffer.extend(examples)
    del buffer[:-capacity]
    # END SOLUTION


# %% [markdown] explains="remember"
# `buffer = buffer[-capacity:]` would make a new list, and the caller would still have the old one.
# `del` changes the list itself, and this slice is empty while there is still room.

# %%
check("remember", remember)

# %% [markdown]
# A brain has two more methods. `brain.encode(examples)` turns a list of examples into a list of rows of
# numbers. `brain.study(rows)` takes one step of gradient descent on such rows. Its loss is the value's
# squared error, plus the **cross-entropy** of the priors, which is lowest when they equal the shares.
#
# ### Exercise 6: the AlphaZero loop
# *About 8 minutes.*
#
# Write one round. First play a game from each of `starts`, with `brain.evaluate`, and remember its
# encoded examples. Then call `brain.study` as many times as `studies` says, each time on 64 rows that are
# drawn from the whole buffer. `rng.choices(buffer, k=64)` draws them.
#
# <!-- hints: alphazero_round -->


# %%
def alphazero_round(
    brain, buffer, starts, rng, simulations=32, capacity=5000, studies=40
):
    """Play, remember and study."""
    # BEGIN SOLUTION
    for start in starts:
        examples = self_play(start, brain.evaluate, simulations, rng)
        remember(buffer, brain.encode(examples), capacity)
    for _ in range(studies):
        brain.study(rng.choices(buffer, k=64))
    # END SOLUTION


# %% [markdown] explains="alphazero_round"
# That is all of AlphaZero. The original had 5,000 special processors to play the games, a far larger
# network, and 800 simulations for each move. It had the same two loops.

# %%
check("alphazero_round", alphazero_round)

# %% [markdown]
# ## Is it learning the truth?
#
# A learner that marks its own work might only be learning to agree with itself. So we begin on the 4 ×
# 4 pitch, which is small enough to **solve**: a full minimax tells us who really wins each position.
# `coursekit.train` calls your round again and again, with ten starts each time. From its kick-off, blue
# wins in two turns, so we swap those starts for random positions.

# %%
my_round = check.mine("alphazero_round")


def from_anywhere(brain, buffer, starts, rng):
    my_round(brain, buffer, [football.tiny_position(rng) for _ in starts], rng)


tiny = coursekit.train("football", "alphazero", loop=from_anywhere, games=400).brain

# %%
untrained = Brain(BOARD)
football.against_the_truth(
    {
        "untrained": lambda at: untrained.evaluate(at)[1],
        "trained": lambda at: tiny.evaluate(at)[1],
        "with search": lambda at: (
            side(at.player) * my_search(at, tiny.evaluate, 100).mean
        ),
    }
)

# %% [markdown]
# Each bar says how often a value has the right sign, and guessing would get half. Nobody showed it the
# solver's answers. Notice that it knows most about positions with many lines, near the end of the game,
# because that is where knowledge enters. Notice too that search improves on the network. That gap is
# what the network has yet to learn from its teacher.
#
# ## The real thing
#
# Now a pitch that our solver cannot finish. You may stop this with the ■ button, and run the cell again
# to carry on.

# %%
zero = coursekit.train("football", "alphazero", loop=my_round, games=600)

# %% [markdown]
# Notice that the errors do not fall to 0, and one even rises. That is no failure:
# as the pupil improves, so does its teacher,
# and the questions get harder. In self-play a loss curve says little. Only matches measure strength.
#
# ### Exercise 7: a whole agent
# *About 5 minutes.*
#
# If `state.can_score`, play the first digit of `state.shot()`, as a number. Otherwise search from
# `Refereed.of(state)`. This is a match and not practice, so play the most visited move.
#
# <!-- hints: zero_agent -->


# %%
def zero_agent(evaluate, simulations):
    """A football agent that searches with this advice."""

    def agent(state):
        # BEGIN SOLUTION
        if state.can_score:
            return int(state.shot()[0])
        root = guided_search(Refereed.of(state), evaluate, simulations)
        return max(root.children, key=lambda move: root.children[move].visits)
        # END SOLUTION

    return agent


# %% [markdown] explains="zero_agent"
# The shot comes first, because a refereed game is already over there, and has no moves to search. In a
# match there is nothing to explore, so the move is not drawn at random.

# %%
check("zero_agent", zero_agent)

# %% [markdown]
# ### Predict
#
# Lesson 17's UCT could hardly beat a one-turn minimax. Your agent gets 200 simulations, and meets a
# minimax that looks **two** turns ahead. How many games does it win: `"a few"` or `"most"`?

# %%
against_minimax = "most"  # SOLUTION
check("against_minimax", against_minimax)

# %%
make_agent = check.mine("zero_agent")
mine, minimax = make_agent(zero.brain.evaluate, 200), minimax_agent(depth=2)

# %% tags=["spoiler"]
my_uct, rng = check.mine("uct"), Random(0)


def uct_agent(state):
    if state.can_score:
        return int(state.shot()[0])
    return most_visited(my_uct(Refereed.of(state), 200, rng))


agents = {"untrained": make_agent(untrained.evaluate, 200), "trained": mine}
rivals = {"UCT": uct_agent, "minimax": minimax}
pitch = "4x6 opening=2"  # the first two turns are random, so that the games differ
coursekit.compare("football", agents, rivals, map=pitch, games=16)

# %% [markdown]
# To be fair, UCT has the referee too, and as many simulations. Both rows have the same search. Notice
# what the games of self-play have added.

# %%
coursekit.play("football", mine, minimax, map="4x6", title="Yours is blue")

# %% [markdown]
# Notice whether it ever moves the ball *away* from the goal. Good players do, to use up the lines near
# their own goal, and nothing in its inputs says so.
#
# ## What it does not know
#
# Its inputs are the same on any pitch, so it can play on the full one. Is it good there too?

# %%
hasty, wins = make_agent(zero.brain.evaluate, 60), {}
for size in ("4x6", "6x8", "8x10"):
    on = f"{size} opening=2"
    found = coursekit.compare(
        "football", {"mine": hasty}, {"it": minimax}, map=on, games=10
    )
    wins[size] = found.samples["Won against it"]["mine"]
charts.compare({"Won against minimax, with 60 simulations": wins})

# %% [markdown]
# Notice the fall. Self-play teaches only the positions that self-play reaches. The same weakness let
# researchers beat a superhuman Go program, with a strange strategy that it had never played against
# itself. The course's football `champion` is also a network and a search, but it had an hour of
# self-play on the full pitch.
#
# | Piece | What it gives the others |
# |---|---|
# | The policy head | Tells the search where to look |
# | The value head | Tells the search what it has found |
# | The search | Turns those guesses and the rules into better guesses |
# | The buffer | Mixes many games, so that learning one does not erase the rest |
#
# All of this needed the rules, in `after`. The next two lessons do without them.
#
# ## Challenge: a short course
# *Homework. Allow 30 minutes.*
#
# Train a brain for a game in disguise, with very little practice. It will then play **with no search at
# all**: always the move with the highest prior. So all of its skill must be in the policy head.
#
# | Part | Meaning |
# |---|---|
# | `game.board` | For `Brain(game.board)`. Its inputs are scrambled, in a new way each time |
# | `game.starts` | 100 positions to start from |
# | `game.left` | How many more calls of `after` you may make. It begins at 24,000 |
#
# Begin no game once `game.left` has reached 0. You may finish the one that you are in, but at −5,000 we
# stop you. Studying is free, within reason. `Brain` also takes `hidden`, the sizes of its layers, and
# `rate`, which you can change later as `brain.network.rate`. Return the brain.
#
# There is a point each for winning **45%**, **56%** and **65%** of 800 games against `careful`. Our
# solution wins about **78%**. In a class we also try unseen disguises, and you keep a point if your
# percentage there is within **12** of its target.
#
# <!-- hints: crash_course -->


# %%
def crash_course(game, rng):
    """A brain whose priors alone play well."""
    # BEGIN SOLUTION
    brain, buffer = Brain(game.board, rate=0.001), []
    while game.left > 0:
        starts = [rng.choice(game.starts)]
        alphazero_round(brain, buffer, starts, rng, simulations=30, studies=10)
    for rate in (0.001, 0.0003):
        brain.network.rate = rate
        alphazero_round(brain, buffer, [], rng, studies=200)
    return brain
    # END SOLUTION


# %% [markdown] explains="crash_course"
# When games are expensive, study between all of them, so that each is played by the newest brain. At the
# end, study with a falling rate: the last few steps at a high rate would leave noise in the weights.

# %%
check("crash_course", crash_course)

# %%
check.progress()

# %% [markdown]
# ## Further reading
#
# - Silver and others, "A general reinforcement learning algorithm that masters chess, shogi, and Go
#   through self-play".
# - Anthony, Tian and Barber, "Thinking Fast and Slow with Deep Learning and Tree Search", which found
#   the same loop at the same time.
# - Wang and others, "Adversarial Policies Beat Superhuman Go AIs".
#
# Next: [Deep Q-learning](19_deep_q.ipynb).
