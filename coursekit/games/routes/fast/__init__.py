"""The compiled forms of A* and jump point search on grids. `finder.PathFinder` is the way in."""
