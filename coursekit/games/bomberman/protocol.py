"""The server finds a command in any text. From an outside program, that would hide its mistakes."""

import re
from typing import TYPE_CHECKING

from coursekit.core.agent import Agent
from coursekit.core.game import Action
from coursekit.core.program import Briefing, json_lines
from coursekit.games.bomberman.files import ACTIONS

if TYPE_CHECKING:
    from coursekit.core.conversation import Conversation

ONLY_COMMANDS = re.compile(rf"(?:[ ,]*+(?:{'|'.join(ACTIONS)}))+", re.IGNORECASE)


def strict_json_lines(conversation: "Conversation", briefing: Briefing) -> Agent:
    ask = json_lines(conversation, briefing)

    def agent(board: str) -> Action:
        if not (isinstance(answer := ask(board), str) and ONLY_COMMANDS.fullmatch(answer)):
            raise conversation.breakdown(
                f"answered {answer!r:.60}, which is not made of {', '.join(ACTIONS)}"
            )
        return answer

    return agent
