"""A* with the octile heuristic, compiled."""

from coursekit.games.routes.fast.workspace import (
    DX,
    DY,
    FOUND,
    NO_PATH,
    PAUSED,
    STEP_COST,
    Array,
    improve,
    octile_to_goal,
)
from coursekit.kernels.heap import pop, push
from coursekit.kernels.jit import kernel

SLICE = 500_000  # expansions between returns to Python, where an interrupt can be noticed


@kernel
def astar(searches: Array, nodes: Array, fringe: Array, legal_moves: Array, room_needed: int) -> int:
    """Search on until the end, or pause when the slice is used up or the fringe is nearly full."""
    search = searches[0]
    pause_at = search.expanded + SLICE
    while search.fringe_size > 0:
        if search.expanded >= pause_at or search.fringe_size + room_needed > len(fringe):
            return PAUSED
        f, cell = fringe[0].priority, fringe[0].item
        search.fringe_size = pop(fringe, search.fringe_size)
        # A child with the same f would be the best on the fringe, so follow it at once. That saves
        # a trip through the heap, and breaks ties in favour of cells nearer the goal.
        while cell >= 0 and not nodes[cell].closed:
            if cell == search.goal:
                return FOUND
            nodes[cell].closed = True
            search.expanded += 1
            y, x = divmod(cell, search.width)
            parent, g, moves, cell = cell, nodes[cell].g, legal_moves[cell], -1
            for way in range(8):
                child, child_g = parent + DY[way] * search.width + DX[way], g + STEP_COST[way]
                if moves >> way & 1 and improve(search, nodes, child, child_g, parent, way):
                    child_f = child_g + octile_to_goal(search, x + DX[way], y + DY[way])
                    if child_f == f and cell < 0:
                        cell = child
                    else:
                        search.fringe_size = push(fringe, search.fringe_size, child_f, child)
    return NO_PATH
