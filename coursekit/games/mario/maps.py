"""Short courses for the lessons."""

from coursekit.games.mario.state import State, level_of

COURSES = {
    "flat": """
        -M------------F-
        XXXXXXXXXXXXXXXX""",
    "pipe": """
        ---------tt-------
        ---------tt-------
        -M-------tt-----F-
        XXXXXXXXXXXXXXXXXX""",
    "spiky": """
        -M---------y----F-
        XXXXXXXXXXXXXXXXXX""",
    "wall": """
        ---B----------------
        ---b----------------
        ---b------tt--------
        -M-b------tt---k--F-
        XXXXXXXXXXXXXXXXXXXX""",
    "gauntlet": """
        -------------B--------
        ---------tt--b--------
        ---------tt--b--------
        -M-------tt--b---k--F-
        XXXXXXXXXXXXXX--XXXXXX""",
}


def course(text: str) -> State:
    """The start of a named course, or of any level, once he is standing on the ground."""
    state = level_of(COURSES.get(text, text)).start()
    while not (state.may_jump or state.status):
        state = state.after(0)
    return state
