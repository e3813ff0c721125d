"""Finding routes on road maps and grids. These are search problems rather than games."""
