"""Jump point search, compiled.

It adds two ideas to the plain form, both from Harabor and Grastien, "Improving Jump Point Search".
The length of every straight run is looked up in a table made once per map. And a diagonal run
does not stop where it sees a jump point: it puts that point on the fringe and carries on.
"""

from coursekit.games.routes.fast.workspace import (
    DX,
    DY,
    FOUND,
    FROM_NOWHERE,
    NO_PATH,
    PAUSED,
    Array,
    Search,
    improve,
    octile_to_goal,
)
from coursekit.games.routes.grid import DIAGONAL
from coursekit.kernels.heap import pop, push
from coursekit.kernels.jit import kernel

SLICE = 10_000  # expansions between returns to Python, where an interrupt can be noticed
FIRST_DIAGONAL = 4  # direction FIRST_DIAGONAL + i lies between straight directions i and i + 1


@kernel
def opened(legal_moves: Array, before: int, cell: int, side: int) -> bool:
    """Whether a wall on this side ends between two consecutive cells of a straight run."""
    return bool((legal_moves[cell] & ~legal_moves[before]) >> side & 1)


@kernel
def measure_runs(legal_moves: Array, width: int, runs: Array) -> None:
    """Set `runs[cell, way]` to the steps to the next jump point, or minus the steps to a wall."""
    cells = len(legal_moves)
    for way in range(4):
        stride, left, right = DY[way] * width + DX[way], (way + 3) % 4, (way + 1) % 4
        for i in range(cells):
            cell = cells - 1 - i if stride > 0 else i  # so that the cell ahead is already measured
            ahead = cell + stride
            if not legal_moves[cell] >> way & 1:
                runs[cell, way] = 0
            elif opened(legal_moves, cell, ahead, left) or opened(legal_moves, cell, ahead, right):
                runs[cell, way] = 1
            else:
                runs[cell, way] = runs[ahead, way] + (1 if runs[ahead, way] > 0 else -1)


@kernel
def onward(legal_moves: Array, width: int, cell: int, heading: int) -> int:
    """One bit for each direction worth trying from a jump point."""
    if heading == FROM_NOWHERE:
        return 0xFF
    before = cell - DY[heading] * width - DX[heading]
    left, right = (heading + 3) % 4, (heading + 1) % 4
    ways = 1 << heading
    if opened(legal_moves, before, cell, left):
        ways |= 1 << left | 1 << FIRST_DIAGONAL + left
    if opened(legal_moves, before, cell, right):
        ways |= 1 << right | 1 << FIRST_DIAGONAL + heading
    return ways


@kernel
def run_length(search: Search, run: int, x: int, y: int, way: int) -> int:
    """Steps from (x, y) to the goal or the next jump point. Not positive if a wall comes first."""
    ahead = (search.goal_x - x) * DX[way] + (search.goal_y - y) * DY[way]
    aside = (search.goal_x - x) * DY[way] + (search.goal_y - y) * DX[way]
    return int(ahead) if aside == 0 and 0 < ahead <= abs(run) else run


@kernel
def land(
    search: Search, nodes: Array, fringe: Array, x: int, y: int, g: float, parent: int, way: int
) -> None:
    cell = y * search.width + x
    if improve(search, nodes, cell, g, parent, way):
        search.fringe_size = push(fringe, search.fringe_size, g + octile_to_goal(search, x, y), cell)


@kernel
def expand(search: Search, nodes: Array, fringe: Array, legal_moves: Array, runs: Array, parent: int) -> None:
    ways = onward(legal_moves, search.width, parent, nodes[parent].heading)
    parent_y, parent_x = divmod(parent, search.width)
    for way in range(FIRST_DIAGONAL):
        steps = run_length(search, runs[parent, way], parent_x, parent_y, way)
        if ways >> way & 1 and steps > 0:
            x, y = parent_x + steps * DX[way], parent_y + steps * DY[way]
            land(search, nodes, fringe, x, y, nodes[parent].g + steps, parent, way)
    for diagonal in range(FIRST_DIAGONAL, 8):
        cell, x, y, g = parent, parent_x, parent_y, nodes[parent].g
        while (ways & legal_moves[cell]) >> diagonal & 1:
            x, y, g = x + DX[diagonal], y + DY[diagonal], g + DIAGONAL
            cell = y * search.width + x
            if cell == search.goal:
                land(search, nodes, fringe, x, y, g, parent, diagonal)
            for way in (diagonal % 4, (diagonal + 1) % 4):
                steps = run_length(search, runs[cell, way], x, y, way)
                if steps > 0:
                    land(
                        search,
                        nodes,
                        fringe,
                        x + steps * DX[way],
                        y + steps * DY[way],
                        g + steps,
                        parent,
                        way,
                    )


@kernel
def jps(
    searches: Array, nodes: Array, fringe: Array, legal_moves: Array, room_needed: int, runs: Array
) -> int:
    """Search on until the end, or pause when the slice is used up or the fringe is nearly full."""
    search = searches[0]
    pause_at = search.expanded + SLICE
    while search.fringe_size > 0:
        if search.expanded >= pause_at or search.fringe_size + room_needed > len(fringe):
            return PAUSED
        cell = fringe[0].item
        if cell == search.goal:
            return FOUND
        search.fringe_size = pop(fringe, search.fringe_size)
        if not nodes[cell].closed:
            nodes[cell].closed = True
            search.expanded += 1
            expand(search, nodes, fringe, legal_moves, runs, cell)
    return NO_PATH
