"""The algorithms that the lessons build, in plain Python and blind to any game."""
