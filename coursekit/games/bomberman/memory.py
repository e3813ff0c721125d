"""What a board string hides, but watching several in a row reveals."""

from dataclasses import replace

from coursekit.games.bomberman.files import FUSE, Board, Cell, read_board
from coursekit.games.bomberman.threats import Heading, guess_headings


class Memory:
    def __init__(self) -> None:
        self.headings: dict[Cell, Heading] = {}
        self.bombs: dict[Cell, int] = {}
        self.reloading = 0  # ticks before our next bomb can be placed

    def see(self, text: str) -> Board:
        """The board, with the fuses that heroes and choppers are standing on."""
        board = read_board(text)
        covered = {board.hero, *board.rivals, *board.choppers}
        hidden = {cell: fuse - 1 for cell, fuse in self.bombs.items() if fuse > 1 and cell in covered}
        self.bombs = {**board.bombs, **hidden}
        self.headings = guess_headings(self.headings, board.choppers)
        self.reloading = max(0, self.reloading - 1) if board.hero else 0
        return replace(board, bombs=dict(self.bombs))

    def placed(self, cell: Cell) -> None:
        self.bombs[cell] = self.reloading = FUSE
