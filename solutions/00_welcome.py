# %% [markdown]
# # Welcome
#
# In this course you build programs that play games, and then you watch them think. This first
# notebook shows you where we are going, and how the lessons work.
#
# *About 10 minutes. You need only basic Python: functions, `if`, loops, lists and dictionaries.*
#
# A notebook is a column of *cells*. Click on the grey one below and press **Shift + Enter**. That
# runs it and moves to the next. Keep pressing as you read, to run the lesson from top to bottom.

# %%
import coursekit
from coursekit.labs import gems
from coursekit.views import trailer

check = coursekit.lesson("00")
trailer.watch()

# %% [markdown]
# No person is playing. These are recordings of the course's own programs, and you will write the main
# idea of each. Lessons 1 and 2 teach you to find a route, and then come the five games. In lesson 15
# you prepare a player of your own for a tournament.
#
# ## Two robots, ten gems
#
# We begin with something smaller. Both robots move at once, one square at a time. A new gem appears
# whenever one is taken, and the first robot to collect ten wins. In every game of the course, our
# strongest player is called `champion`.

# %%
coursekit.play("gems", "champion", "champion", seed=3)

# %% [markdown]
# Notice the dashed line that leads from the round blue robot. It is the plan that the robot has chosen.
# Replays throughout the course draw a player's thinking over the game like this, as an *overlay*.
#
# Try the controls. Pause, drag the slider, and step with the arrow keys. Then switch on the other
# overlay, **cells searched**, to see the squares that the robot looked at before it chose its step.
#
# ## Your turn
#
# An **agent** is anything that observes its **environment** and acts in it. Here the environment is the
# game, and an agent is a function. The game moves in steps called **ticks**. In each tick it gives the
# agent an observation, and the agent returns an **action**.
#
# Your agent will observe two positions, each written `(x, y)`.

# %%
gems.coordinates(me=(1, 1), gem=(5, 3))

# %% [markdown]
# Notice that y grows *downward*, like the lines on a page. That is true throughout the course.
#
# ### Exercise 1: one step towards the gem
# *About 3 minutes.*
#
# Return `"up"`, `"down"`, `"left"` or `"right"`: any step that brings the robot closer to the gem.
# The two are never on the same square, and there are no hedges (green walls). Write your code in
# place of the line that begins with `raise`, and run the cell.
#
# If you need help, click on a hint to open it.
#
# <!-- hints: towards -->


# %%
def towards(me, gem):
    """A step that brings the robot at `me` closer to `gem`."""
    x, y = me
    gem_x, gem_y = gem
    # BEGIN SOLUTION
    if gem_x > x:
        return "right"
    if gem_x < x:
        return "left"
    return "down" if gem_y > y else "up"
    # END SOLUTION


# %% [markdown] explains="towards"
# This closes the gap in x first, and then the gap in y. The last line needs no test for equality: if
# the columns match and the squares differ, then the rows must differ. Closing y first, or the larger
# gap first, is just as good. The check accepts any step that gets closer.

# %% [markdown]
# Now run the check. You can run it as often as you like, and a wrong try costs nothing.

# %%
check("towards", towards)

# %% [markdown]
# Once it passes, break it on purpose: swap `"up"` and `"down"`, and run both cells again. The check
# draws the simplest case that goes wrong, and names the likely cause. Then swap them back.
#
# ## Watch it play
#
# `check.mine` fetches the last version of your function that passed. Until there is one, it lends you
# ours, so an unfinished exercise never stops a lesson. Here your agent, in blue, meets one that moves
# at random.

# %%
robot = gems.steered_by(check.mine("towards"))
coursekit.play("gems", robot, "random", map="meadow")

# %% [markdown]
# Notice that it has no plan at all. The dashed line only points at the gem that looks nearest, and on
# open grass that is enough.
#
# ### Predict
#
# Now we will put the same robot in the garden with the hedges, against the champion. What will
# happen? Replace the three dots with `"wins"`, `"loses narrowly"` or `"gets stuck"`.
#
# A prediction earns its point whether it is right or wrong. You learn more from an experiment when
# you have guessed its result first.

# %%
in_the_garden = "gets stuck"  # SOLUTION
check("in_the_garden", in_the_garden)

# %% tags=["spoiler"]
garden_match = coursekit.play("gems", robot, "champion", map="garden", seed=3)
garden_match

# %% [markdown]
# Notice what your robot does when a hedge lies on its dashed line. Sometimes the way to a gem begins
# with a step away from it, and to see that, an agent has to look more than one step ahead. That is
# called **search**, and it is where the course begins.

# %% [markdown]
# ## Before you go
#
# - **Your work is kept.** Save a notebook with Ctrl + S (Cmd + S on a Mac). Starting the course again
#   brings it up to date, with your work in it, and keeps a copy of the old file.
# - **If a cell runs for ever,** press the square stop button above. Checks stop endless loops by
#   themselves.
# - **After a break,** choose *Run → Run All Above Selected Cell* to continue from where you were.
# - **A challenge can wait.** Each lesson ends with this harder exercise, and no later lesson depends
#   on it.
# - **If the hints are not enough,** run `check.solution("towards")`, with the name of any exercise,
#   for an answer with an explanation.
#
# Your marks are remembered too:

# %%
check.progress()

# %% [markdown]
# Next: [Graph search and A\*](01_romania.ipynb), where you build the search that finds the way.
#
# ## Further reading
#
# Russell and Norvig, *Artificial Intelligence: A Modern Approach*, 4th edition, chapter 2, on agents.
