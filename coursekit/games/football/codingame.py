"""The protocol of CodinGame's Paper Soccer, which deals in whole turns."""

from collections import deque
from typing import TYPE_CHECKING

from coursekit.core.agent import Agent
from coursekit.core.errors import InputError
from coursekit.core.program import Briefing
from coursekit.games.football.rules import BLUE
from coursekit.games.football.state import Direction, Pitch, State

if TYPE_CHECKING:
    from coursekit.core.conversation import Conversation


def codingame(conversation: "Conversation", briefing: Briefing) -> Agent:
    """The program hears its number once, and then before each turn all that others have drawn."""
    told = ""  # the game as far as the program knows it
    plan = deque[Direction]()  # the rest of its turn

    def agent(seen: State) -> Direction:
        nonlocal told
        if seen.pitch != Pitch():
            raise InputError(f"CodinGame's protocol is for the {Pitch()} pitch, not {seen.pitch}.")
        state = seen if seen.starter == BLUE else seen.turned()  # there, the first to move attacks the top
        if not state.history.startswith(told[: len(told) - len(plan)]):
            raise InputError("CodinGame's protocol cannot take a move back. Start a new game.")
        if not plan:
            news = state.history[len(told) :] or "-"
            turn = conversation.ask(f"{state.player}\n" * (not told) + f"{len(news)}\n{news}")
            if fault := _fault(state, turn):
                raise conversation.breakdown(f"answered {turn!r:.60}, which {fault}")
            plan.extend(map(int, turn))
            told = state.history + turn
        return plan.popleft() if state is seen else (plan.popleft() + 4) % 8

    return agent


def _fault(state: State, turn: str) -> str:
    """Why this is not exactly one whole turn, if it is not."""
    mover = state.player
    if turn.strip("01234567"):
        return "is not a row of the digits 0 to 7"
    for count, digit in enumerate(turn):
        if state.player != mover or state.winner is not None:
            return f"goes on after its turn has ended with {turn[:count]!r:.60}"
        if int(digit) not in state.moves:
            return f"is blocked at digit {count + 1}"
        state = state.after(int(digit))
    return "stops where the ball must bounce" if state.player == mover and state.winner is None else ""
