# %% [markdown]
# # 4 · Planning under uncertainty
#
# *Bomberman, with choppers that move*
#
# Nobody can tell you whether it will rain on Thursday. A forecast says "70%", and that is enough to
# decide about an umbrella.
#
# Last time, our hero planned as if nothing would move. This time we make forecasts for choppers, and
# you finish with a whole agent of your own. **How do you make a good plan for a future that you cannot
# know?**
#
# *About 90 minutes. You need lesson 3, and two rules of probability: multiply the chances of steps
# that follow each other, and add the chances of different ways to the same result.*

# %%
import statistics
from dataclasses import replace

import coursekit
from coursekit.games.bomberman import (
    MOVES,
    Memory,
    classic,
    command_for,
    danger_zone,
    first_step,
    forecast,
    risks_ahead,
)
from coursekit.labs import bomberman

check = coursekit.lesson("04")
bomberman.get_ready()

# %% [markdown]
# This is the champion. It sees nothing that the article's agent did not.

# %%
coursekit.play("bomberman", "champion", map="size=15 choppers=4", ticks=150, seed=1)

# %% [markdown]
# Notice the pink dots that run ahead of each chopper, and that the champion keeps bombing *empty*
# corridors. Then a chopper walks in. It aims at where a chopper *will be*.
#
# ## Is it enough to plan again?
#
# The simplest answer to a changing world is **replanning**: forget the plan at every tick, and make a
# new one from what you see. The article's agent does that already. We compare it with two others, over
# six games each.

# %%
named = {name: name for name in ("random", "article", "champion")}
results = coursekit.compare("bomberman", named, games=6, ticks=60)
results

# %% [markdown]
# Each dot is one game. Notice how much the games differ, for the same agent. Six other games would
# give a different mean, so we need to say how far a mean can be trusted.
#
# The **standard error** is the typical distance between our mean and the true one, which endless games
# would give. It is the standard deviation of the games, divided by the square root of their number. So
# four times as many games make it half as large.

# %%
rates = results.samples["Choppers per 100 ticks"]["champion"]
standard_error = statistics.stdev(rates) / len(rates) ** 0.5
print(f"mean {statistics.mean(rates):.1f}, standard error {standard_error:.1f}")

# %% [markdown]
# Each white line in the chart is a 95% **confidence interval**. It reaches about two standard errors
# to each side of the mean, and a little more when there are few games. Of the intervals that are made
# in this way, 95% contain the true mean. If two intervals do not overlap, the difference is unlikely to
# be luck. If they overlap a lot, play more games before you choose. Lesson 15 derives all this.
#
# For choppers, the champion's interval is above the other two. The article's overlaps that of
# `random`, so these games do not show that it is any better. Replanning corrects a mistake after you
# have seen it, but a bomb takes five ticks, and stays where you left it. For that we must look ahead.
#
# ## What one board does not show
#
# A chopper does not chase you. It has a **heading**, which is its last step, and it tends to keep to
# it. One board does not show headings, so the game is **partially observable**. An agent needs a
# memory: two boards in a row reveal them.
#
# ### Exercise 1: headings from two boards
# *Warm-up, about 5 minutes.*
#
# `before` and `now` are lists of the choppers' cells, in any order and perhaps of different lengths.
# Return a dictionary from each cell in `now` to
# its heading, such as `(1, 0)` for a step to the right. If exactly one cell of `before` is one step
# away (left, right, up or down), that is where it came from. Otherwise give it `None`.
#
# <!-- hints: guess_headings -->


# %%
def guess_headings(before, now):
    """Each chopper's last step as (dx, dy), or None where that is unclear."""
    # BEGIN SOLUTION
    headings = {}
    for x, y in now:
        steps = [(dx, dy) for dx, dy in MOVES.values() if (x - dx, y - dy) in before]
        headings[x, y] = steps[0] if len(steps) == 1 else None
    return headings
    # END SOLUTION


# %% [markdown] explains="guess_headings"
# We work backwards from each chopper that we can see, since those are the ones that need a heading. A
# new chopper has no candidate and one in a crowd has two, and both get None. Admitting that we do
# not know is safer than guessing: the forecast then spreads in every direction, and the hero avoids
# them all.

# %%
check("guess_headings", guess_headings)

# %% [markdown]
# ## How a chopper moves
#
# A chopper is **stochastic**: it moves by chance. At each tick, it does this:
#
# 1. If it has a heading and that way is open, then **four times in five** it goes on.
# 2. Otherwise it picks **any open neighbour**, all equally likely. (Very rarely it stays where it
#    is, which we will ignore.)
#
# ### Predict
#
# A chopper is rolling along a corridor, with open cells ahead and behind. What is the chance that it
# goes straight on? Give a number between 0 and 1.

# %%
straight_on = 0.9  # SOLUTION
check("straight_on", straight_on)

# %% [markdown]
# ### Exercise 2: the transition model
# *About 8 minutes.*
#
# In lesson 3, the **transition model** gave one next state. Now it gives a chance for each.
#
# Return a dictionary from each cell that the chopper may step to, to the chance that it does.
# `board.neighbours(cell)` lists the open cells next to it: those with no wall and no crate. `heading`
# is a step such as `(1, 0)`, or `None`. A chopper with no open neighbour stays where it is. Ignore the
# other choppers.
#
# <!-- hints: chopper_moves -->


# %%
def chopper_moves(board, cell, heading):
    """The chance of each cell that a chopper may be on after one tick."""
    # BEGIN SOLUTION
    ways = board.neighbours(cell)
    if not ways:
        return {cell: 1.0}
    ahead = (cell[0] + heading[0], cell[1] + heading[1]) if heading else None
    straight = 0.8 if ahead in ways else 0
    return {way: (1 - straight) / len(ways) + straight * (way == ahead) for way in ways}
    # END SOLUTION


# %% [markdown] explains="chopper_moves"
# There are two ways to go straight on: by rule 1, or by choosing that cell under rule 2. Their
# chances add. When the way is blocked or unknown, rule 1 has a chance of 0, and the same formula
# shares everything among the neighbours.

# %%
check("chopper_moves", chopper_moves)

# %%
crossing = classic(7, hero=None, choppers=[(3, 3)])
odds = check.mine("chopper_moves")(crossing, (3, 3), (1, 0))
bomberman.show(crossing, chances=odds)

# %% [markdown]
# Notice that even at a crossing, with four ways to go, one of them gets 85%. That is what makes
# choppers worth forecasting.
#
# ## The five-tick forecast
#
# After one tick we no longer know where the chopper is. What we have is a **belief state**, or
# belief: a dictionary
# from each `(cell, heading)` that it might have to the chance that it does. The heading has to be in
# there, because it changes what happens next. With it, the next step depends only on the present
# state, and not on earlier ones. Such a process is a **Markov chain**.
#
# To move a belief on by one tick, take each possibility in turn and ask where it leads:
#
# $$P(\text{there next}) = \sum_{\text{here}} P(\text{here now}) \cdot P(\text{here} \to \text{there})$$
#
# ### Exercise 3: the belief one tick later
# *About 8 minutes.*
#
# Return the belief one tick later, as a new dictionary, and leave `belief` as it was. Use your
# `chopper_moves`. A chopper's new heading is the step that it took. If it could not move, that is
# `None`, and not `(0, 0)`. The chances in `belief` may have any total, so do not scale them.
#
# <!-- hints: spread -->


# %%
def spread(board, belief):
    """The belief {(cell, heading): chance} one tick later."""
    # BEGIN SOLUTION
    later = {}
    for (cell, heading), chance in belief.items():
        for to, share in chopper_moves(board, cell, heading).items():
            step = (to[0] - cell[0], to[1] - cell[1]) if to != cell else None
            later[to, step] = later.get((to, step), 0) + chance * share
    return later
    # END SOLUTION


# %% [markdown] explains="spread"
# Chances multiply along one route, and add over routes that end the same way. Merging those routes
# is what keeps this cheap: the number of routes grows exponentially, but a belief never has more
# entries than there are cells and headings.
#
# Nothing needs the total to be 1. Put four choppers into one belief, and it holds how many to expect
# on each cell.

# %%
check("spread", spread)

# %%
town = classic(11, hero=None, choppers=[(1, 5)], crates=[(5, 4), (9, 6)])
town_headings = {(1, 5): (1, 0)}
bomberman.watch_forecast(town, town_headings, check.mine("spread"))

# %% [markdown]
# Step through, and notice the best guess at the top. Five ticks ahead, which is the length of a fuse,
# one cell still holds about half of the chance. After twelve ticks, no cell has even a fifth.
# So a bomb can be aimed, but a detailed plan for a much later time is useless.
#
# ## Safe, but when?
#
# `forecast(board, headings)` calls `spread` again and again. `chances[0]` is where the choppers are
# now, and `chances[5]` is where they may be in five ticks. Each is a dictionary from a cell to its
# chance, and it leaves out the cells whose chance is 0.
#
# You die if you step onto a chopper, or if one steps onto you. `risks_ahead` adds up those two
# dangers, along with any blast that is due. It has no entry for now, so `risks[0]` is the chance of
# dying on each cell in the next tick, and `risks[1]` in the one after.

# %%
pincer = classic(9, hero=(4, 3), choppers=[(1, 3), (7, 3)], crates=[(3, 2), (5, 4)])
chances = forecast(pincer, {(1, 3): (1, 0), (7, 3): (-1, 0)})
risks = risks_ahead(pincer, chances)
caption = "The risk in the second tick from now."
bomberman.show(pincer, chances=risks[1], meaning="risk of dying", caption=caption)

# %% [markdown]
# Notice that both ways out of this corridor will be shut in two ticks. A cell is no longer safe or
# unsafe. It is safe *at a time*, so a state of our search is a pair: a cell and a tick.
#
# A\* could search those pairs, but there is a simpler way. Time only runs forward, so we can finish
# with one tick before starting on the next, and need no heap. And if two walks reach the same cell at
# the same tick, their futures are identical, so we keep only the safer. It is the `cost_so_far` idea
# again, one layer at a time, and it is called **dynamic programming**.
#
# ### Exercise 4: the safest walk
# *The main exercise, about 18 minutes.*
#
# Return `(chance, walk)` for the walk with the best chance of living through every tick of `risks`.
# The walk is a list of cells: `start`, and then one for each tick. At each tick the hero stays,
# or steps to a neighbour that is not in `board.bombs`, which maps each bomb's cell to its fuse. A
# cell that is missing from a tick's dictionary is safe. The chance of living through a walk is the
# product of 1 − risk over its ticks. Of several equally safe walks, return any one, even if their
# chance is 0. Do not change `risks`.
#
# <!-- hints: safest_walk -->


# %%
def safest_walk(board, start, risks):
    """The best chance of living through all of `risks`, and a walk that has it."""
    # BEGIN SOLUTION
    best = {start: (1.0, [start])}
    for risk in risks:
        reached = {}
        for cell, (chance, walk) in best.items():
            steps = [near for near in board.neighbours(cell) if near not in board.bombs]
            for to in [cell, *steps]:
                alive = chance * (1 - risk.get(to, 0))
                if to not in reached or alive > reached[to][0]:
                    reached[to] = (alive, [*walk, to])
        best = reached
    return max(best.values())
    # END SOLUTION


# %% [markdown] explains="safest_walk"
# After each tick, `best` holds the safest way to be on each cell, and
# that is all the next tick needs to know. The work is the cells times the ticks, where trying every
# walk would take five to the power of the ticks.
#
# Multiplying treats the ticks as independent, which they are not quite: it is the same chopper each
# time. The error makes a chopper that stays near look a little worse than it is.

# %%
check("safest_walk", safest_walk)

# %%
chance, walk = check.mine("safest_walk")(pincer, pincer.hero, risks)
bomberman.watch_walk(pincer, chances, chance, walk)

# %% [markdown]
# Notice that the hero begins by running *at* a chopper, to reach the side street before it does. An
# agent that looked one tick ahead would have stood in the middle, where it is safe right now.
#
# ## Looking past the goal
#
# The article's plans stopped at the moment of the blast. Its hero would hide in a closed corridor,
# bomb one chopper, and be eaten by the next. The repair is to make the escape part of the plan, and to look
# a little *past* the goal. Our forecast runs for seven ticks, and the fuse takes five.
#
# ### Exercise 5: escaping from your own bomb
# *About 8 minutes.*
#
# Suppose that the hero places a bomb now and takes a first step in the same tick, which the command
# `"ACT,LEFT"` does. Return `(chance, walk)` for the safest walk through all seven ticks of `risks`.
# The hero may stay on the bomb, but may not step back onto it.
#
# In the fifth tick every cell of `danger_zone(board, board.hero)` is
# certain death. That is lesson 3's `blast`, with no chopper to hide behind. Do not change `risks` or
# `board.bombs`: `replace(board, bombs=...)` makes a new board. Our tests have no other bomb on it.
#
# <!-- hints: escape -->


# %%
def escape(board, risks):
    """`safest_walk`, for a hero who places a bomb before the first step."""
    # BEGIN SOLUTION
    worse = list(risks)
    worse[4] = risks[4] | dict.fromkeys(danger_zone(board, board.hero), 1.0)
    mined = replace(board, bombs={**board.bombs, board.hero: 5})
    return safest_walk(mined, board.hero, worse)
    # END SOLUTION


# %% [markdown] explains="escape"
# A bomb is just one more risk, and the easiest kind to forecast. We describe the world as it would be,
# and ask the same question. `|` makes a new dictionary, so the caller's forecast is still good if it
# decides not to bomb.
#
# `danger_zone` gives no shelter behind choppers because they will have moved by then.

# %%
check("escape", escape)

# %%
my_escape = check.mine("escape")
for hero in [(1, 1), (3, 1), (5, 1)]:
    lane = classic(9, hero, choppers=[(7, 1)], crates=[(1, 2), (3, 2)])
    lane_risks = risks_ahead(lane, forecast(lane, {(7, 1): (-1, 0)}))
    chance, walk = my_escape(lane, lane_risks)
    print(f"Bombing from {hero}, the chance of living is {chance:.0%}")
lane

# %% [markdown]
# Notice that all three cells are in the same lane, with the same chopper coming. The picture shows
# the last. The difference is the side street below the hero, and only a plan that includes the
# escape can see it.
#
# ## Your agent
#
# You now have two planners. Lesson 3's can find a way to a distant chopper, through crates if
# necessary, but it believes that nothing moves. Today's knows what is dangerous, but has no reason to
# go anywhere. A good agent needs both.
#
# `hunt` runs your pieces from lessons 1 and 3 on the nearest chopper. It returns how their plan begins:
# the next cell, and whether to place a bomb. To be quick, it doubles h, as in weighted A\*, and stops
# after 100 states. For any piece that you have not finished, `check.mine` gives the library's.

# %%
astar = check.mine("astar")
successors = check.mine("successors")
is_goal = check.mine("is_goal")
ticks_left = check.mine("ticks_left")


def hunt(board):
    return first_step(board, astar, successors, is_goal, ticks_left)


hunt(classic(9, hero=(1, 1), choppers=[(7, 1)]))

# %% [markdown]
# ### Exercise 6: your Bomberman agent
# *About 15 minutes.*
#
# At each tick an agent gets the board as text, and returns a command. `@coursekit.PerGame` makes a new
# agent for each game, with a new `Memory`. That finds `memory.headings` with your `guess_headings`, and
# remembers a bomb that somebody is standing on.
#
# `board.hero` is `None` for one tick after a death: return `"STOP"` then. Otherwise, calculate
# `chances = forecast(board, memory.headings, spread=spread)` and `risks = risks_ahead(board, chances)`,
# and use the first rule that applies. While `memory.reloading` is not 0, your last bomb is still
# ticking, so use only rule 3.
#
# 1. **Bomb.** There is a *reason to bomb* if `hunt` asks for it, or if a bomb here expects at least 0.3
#    hits: that is the sum of `chances[5]` over its `danger_zone`. If there is a reason, and `escape`
#    gives a chance of at least 0.9, call `memory.placed(board.hero)`, place the bomb and begin that walk.
# 2. **Hunt.** If there is no reason to bomb, and the cell from `hunt` has a risk below 0.05 in every
#    tick, step onto it.
# 3. **Hide.** Take the first step of `safest_walk`.
#
# `command_for(here, there)` gives the command for a step. With `bomb=True`, it places a bomb first.
#
# The check plays short games, some with a second hero, and you may improve on these rules. It rejects a
# command that lowers the best chance of living by more than 0.35, and a bomb while you are reloading.
# It requires a bomb that expects 0.5 hits, if the chance of escape is 0.95. And within 20 ticks, your
# hero must cross a small board and bomb a crate that hides a chopper.
#
# <!-- hints: bomberman_agent -->


# %%
@coursekit.PerGame
def bomberman_agent(rng, budget):
    """A new agent, for one game."""
    memory = Memory(guess_headings)

    def agent(text):
        board = memory.see(text)
        # BEGIN SOLUTION
        if board.hero is None:
            return "STOP"
        chances = forecast(board, memory.headings, spread=spread)
        risks = risks_ahead(board, chances)
        if not memory.reloading:
            step, wants_bomb = hunt(board)
            zone = danger_zone(board, board.hero)
            if wants_bomb or sum(chances[5].get(cell, 0) for cell in zone) >= 0.3:
                chance, walk = escape(board, risks)
                if chance >= 0.9:
                    memory.placed(board.hero)
                    return command_for(board.hero, walk[1], bomb=True)
            elif all(risk.get(step, 0) < 0.05 for risk in risks):
                return command_for(board.hero, step)
        chance, walk = safest_walk(board, board.hero, risks)
        return command_for(board.hero, walk[1])
        # END SOLUTION

    return agent


# %% [markdown] explains="bomberman_agent"
# The hunt only suggests. The forecast decides, because a bomb needs a good escape, and a step needs a
# safe cell. Whenever a suggestion is refused, the code continues to rule 3.
#
# The agent never follows a stored plan. Once a bomb is placed, it appears in `risks` like any other
# danger, and replanning finds the escape again with newer information. A rival's bomb appears there in
# the same way, so two-hero games need no extra code.

# %%
check("bomberman_agent", bomberman_agent)

# %% [markdown]
# Here it is on the tournament's board, as the blue mole, against the champion. Catching the other hero
# in a blast earns 1,000 points.

# %%
my_agent, arena = check.mine("bomberman_agent"), "size=15 heroes=2 choppers=4"
coursekit.play("bomberman", my_agent, "champion", map=arena, ticks=100, seed=1)

# %% [markdown]
# Notice that it goes towards a distant chopper, and becomes careful when one is near. Now play
# against it. Your agent is the green frog. It dodges your bombs, but can you trap it?

# %%
coursekit.play("bomberman", "me", my_agent, map="small")

# %% [markdown]
# One game says little, so we make a **ladder**: a ranking of your agent and the three from before, over
# the same games.

# %%
ladder = coursekit.compare("bomberman", named | {"yours": my_agent}, games=6, ticks=60)
ladder

# %% [markdown]
# Read the confidence intervals. An agent that follows the three rules clearly dies less than the
# article's. For choppers, its interval overlaps the champion's, so six short games cannot rank those two.
# With four times as many games, the intervals are about half as wide, and they separate.

# %%
finalists = {"champion": "champion", "yours": my_agent}
final = coursekit.compare("bomberman", finalists, games=24, ticks=60)
final

# %% [markdown]
# **To enter a tournament**, hand in this notebook as it is, with exercises 1 to 6 done. Your instructor
# runs `coursekit tournament` with `--game bomberman`, which finds `bomberman_agent` by its name. To try
# it under the tournament's rules first, run this in a new cell:
#
# ```python
# from coursekit.grading.tournament.rehearsal import rehearse
#
# rehearse("bomberman", bomberman_agent, against="champion")
# ```
#
# ## One unit for every cost
#
# The article's costs conflicted because they had no common unit, and your 0.3, 0.9 and 0.05 have none
# either. But with chances, everything can be priced in the game's own **points**:
#
# $$\text{cost} = \text{ticks} \times \text{price of a tick} + P(\text{death}) \times \text{price of a death}
# - \text{choppers expected} \times 100$$
#
# Each result is multiplied by its chance, so this is an **expected cost**. The champion calculates it
# for a bomb on every cell at each of the next ten ticks, and takes the first step of the cheapest plan.
# (It pays for ticks by counting a later hit for less. Its page, `docs/champions/bomberman.md`, has the rest.)
# Each price now has a meaning. "A death costs 500" means "I accept 1% more risk for 5% more chance of a
# hit".
#
# ### Predict
#
# We raise the price of a death from 10 points to 3,000. The cautious champion will die less, of
# course. How many choppers will it bomb, compared with the reckless one? Choose `"half as many"`,
# `"a few less"` or `"at least as many"`.

# %%
price_of_caution = "at least as many"  # SOLUTION
check("price_of_caution", price_of_caution)

# %% tags=["spoiler"]
from coursekit.games.bomberman import Prices, priced

champions = {f"death = {p}": priced(Prices(death=p)) for p in (10, 50, 500, 3000)}
caution = coursekit.compare("bomberman", champions, games=6, ticks=300)
caution

# %% [markdown]
# Compare the lowest price with the highest. For deaths, the confidence intervals are far apart, so caution
# saves lives. For choppers, the cautious champion has the higher mean, but the intervals overlap. So we
# can say only that these games show no loss. Deaths do not reach zero: a new chopper can appear beside
# you, and a new crate can close your way out.
#
# Our forecast also needs choppers that do not think. Another hero has no fixed transition model, because
# it is forecasting *you*. Opponents who think need a different idea, and that is the next lesson.
#
# ## What you have built
#
# | The article's fault | The repair |
# |---|---|
# | The world stands still | Search over cells *and ticks*, through a forecast |
# | The plan stops at the goal | The escape is part of the plan |
# | The costs conflict | One expected cost, in points |
#
# ## Challenge: when bombs have a price
# *Homework. Allow 20 minutes.*
#
# So far bombs have been free, and even a badly aimed one sometimes hits. Now a chopper earns 100 points,
# each bomb that you place costs 30, and a death costs 300. Crates earn nothing. Write an agent that places
# a bomb only when it expects to gain by it.
#
# `make_agent` is called once for each game, and returns a function from the board's text to a command.
# The hero is alone with six choppers, so they will come to you. Leave out `hunt`, which would waste bombs
# and make the check slow.
#
# Your score is the mean over 24 seeded games of 100 ticks. There is a point each for reaching **30**,
# **160** and **190**. Our solution scores **325**. The check also gives the standard error of your
# score. A change that gains less than two of those may be only luck.
#
# In a class we also play unseen games, and you keep a point if your score there is within **200** of
# its target, which is about three standard errors.
#
# <!-- hints: make_agent -->


# %%
def make_agent():
    """A new agent, for one game."""
    memory = Memory()

    def agent(text):
        board = memory.see(text)
        # BEGIN SOLUTION
        if board.hero is None:
            return "STOP"
        chances = forecast(board, memory.headings)
        risks = risks_ahead(board, chances)
        hits = sum(chances[5].get(cell, 0) for cell in danger_zone(board, board.hero))
        gain = 100 * hits - 30
        if not memory.reloading and gain > 0:
            chance, walk = escape(board, risks)
            if gain > 300 * (1 - chance):
                memory.placed(board.hero)
                return command_for(board.hero, walk[1], bomb=True)
        chance, walk = safest_walk(board, board.hero, risks[:5])
        return command_for(board.hero, walk[1])
        # END SOLUTION

    return agent


# %% [markdown] explains="make_agent"
# The prices replace the thresholds. A bomb gains 100 for each expected hit, and costs 30, so it needs 0.3
# hits just to pay for itself. What is left must pay for the chance of dying. So the hero accepts more
# risk for a better shot, which no pair of fixed thresholds can express.
#
# It bombs only from where it happens to stand. The champion does better by asking the same question
# about every cell that it could walk to.

# %%
check("make_agent", make_agent)

# %%
check.progress()

# %% [markdown]
# Next: [Minimax and alpha-beta pruning](05_minimax.ipynb), where the other side has plans too.
#
# ## Further reading
#
# - Russell and Norvig, *Artificial Intelligence: A Modern Approach*, 4th edition. Chapter 12 introduces
#   probability, and chapter 14 moves a belief through time, which it calls *prediction*. Chapter 4 covers
#   search with partial observations, and chapter 11 covers replanning.
# - Sutton and Barto, *Reinforcement Learning: An Introduction*, 2nd edition, chapter 4, on dynamic
#   programming.
# - Wasserman, *All of Statistics*, chapter 6, on standard errors and confidence intervals.
