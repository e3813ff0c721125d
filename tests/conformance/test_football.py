"""The rules against counted moves and recorded games."""

import csv
import json

import numba
import numpy as np
import pytest

from coursekit.games.football.alphabeta import key_of
from coursekit.games.football.files import read_logs
from coursekit.games.football.layout import NOBODY
from coursekit.games.football.rules import draw, erase
from coursekit.games.football.state import Pitch
from tests.support import reference_files


@numba.njit(_nrt=False)
def count(pitch, position, depth, by_turn):
    total, mover = 0, position.player
    for direction in range(8):
        if position.free[position.ball] >> direction & 1:
            draw(pitch, position, direction)
            over = position.winner != NOBODY
            left = depth - (over or not by_turn or position.player != mover)
            total += 1 if left == 0 else 0 if over else count(pitch, position, left, by_turn)
            erase(pitch, position, direction, mover)
    return total


@numba.njit
def distinct(pitch, position, seen):
    total, mover = 0, position.player
    for direction in range(8):
        if position.free[position.ball] >> direction & 1:
            draw(pitch, position, direction)
            key = key_of(pitch, position)
            if key not in seen:
                seen[key] = True
                ended = position.winner != NOBODY or position.player != mover
                total += 1 if ended else distinct(pitch, position, seen)
            erase(pitch, position, direction, mover)
    return total


@pytest.mark.parametrize("file", reference_files("football/perft*.json"))
def test_every_move_count(file):
    for case in json.loads(file.read_text()):
        state = Pitch().kickoff().play(case["turns"])
        assert (list(state.ball), state.player) == (case["ball"], case["to_move"])
        pitch, position = state.pitch.record, state.position()
        for by_turn, counts in ((False, case["segment_counts"]), (True, case["turn_counts"])):
            assert [count(pitch, position, d + 1, by_turn) for d in range(len(counts))] == counts, case[
                "name"
            ]
        seen = numba.typed.Dict.empty(numba.int64, numba.bool_)
        assert distinct(pitch, position, seen) == case["distinct_after_one_turn"]
        assert np.array_equal(position["free"], state.position()["free"])


@pytest.mark.parametrize("file", reference_files("football/kurnik*.csv"))
def test_every_kurnik_game_reaches_its_ending(file):
    rows = list(csv.DictReader(file.read_text().splitlines()))
    for row in rows:
        turns = row["turns"].split()
        numbered = " ".join(f"{i // 2 + 1}. " * (i % 2 == 0) + turn for i, turn in enumerate(turns))
        ((state, winner),) = read_logs(f'[Result "{row["result"]}"]\r\n\r\n{numbered} {row["result"]}\r\n')
        assert state.ending == row["ending"].replace("cut_mid_turn", "unfinished")
        assert state.ball == (int(row["ball_x"]), int(row["ball_y"]))
        assert state.notation() == row["turns"]
        assert str(state.winner) == (row["winner_on_board"] or "None")
        assert winner == {"0-1": 0, "1-0": 1}.get(row["result"])
        if state.winner is None and turns:
            assert (state.player != len(turns) % 2) == (row["ending"] == "cut_mid_turn")
