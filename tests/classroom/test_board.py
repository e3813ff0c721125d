"""The lab's board, on this machine's loopback."""

import http.client
import json
import re
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import pytest

import coursekit
from coursekit.classroom import board as boards
from coursekit.classroom.board import showing_board
from coursekit.core.errors import InputError
from coursekit.course import room
from tests.support import answer_source, edited, run_source


@pytest.fixture
def board():
    with showing_board(port=0) as addresses:
        yield addresses


@pytest.fixture
def check(my_course, monkeypatch):
    monkeypatch.chdir(my_course)
    yield coursekit.lesson("00")
    room.leave()


def request(address, body=None):
    parts = urlsplit(address)
    connection = http.client.HTTPConnection(parts.netloc, timeout=30)
    connection.request("GET" if body is None else "POST", parts.path, body)
    with connection.getresponse() as response:
        return response.status, response.read().decode()


def marks(learner, score, *mistakes):
    entry = {"score": score, "out_of": 2, "mistakes": mistakes}
    return json.dumps({"learner": learner, "lesson": "01", "marks": {"astar": entry}})


def words(page):
    return " ".join(
        re.sub(r"<[^>]+>", " ", request(page)[1].partition('id="room">')[2].partition("<script")[0]).split()
    )


def wait_for(page, text):
    for _ in range(300):
        if text in words(page):
            return
        time.sleep(0.05)
    pytest.fail(words(page))


def towards(source):
    return run_source(source)["towards"]


def test_a_learner_counts_once_they_join_and_once_only(board, check):
    page, address = board
    assert urlsplit(address).hostname == "127.0.0.1"
    check("towards", towards(edited("towards", "gem_y > y", "gem_y < y")))
    assert "Nobody" in words(page)
    check.join(address)
    mark = check("towards", towards(edited("towards", "gem_y > y", "gem_y < y")))
    wait_for(page, "towards 0 1 1 " + mark.mistakes[0].replace("`", " ").split()[0])
    coursekit.lesson("00").join(address)  # as after a restart
    check("towards", towards(answer_source("towards")))
    wait_for(page, "towards 1 0 in_the_garden 0 0")
    assert "1 learner " in words(page)


def test_a_board_that_never_answers_gets_no_code_and_holds_no_check_up(check):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        silent.settimeout(30)
        check.join(f"http://127.0.0.1:{silent.getsockname()[1]}/code")
        with silent.accept()[0]:  # the first message now waits, and the check must not wait for it
            assert check("towards", towards("def towards(me, gem): return secret_name")).status == "failed"
            assert not room._links[0].waiting.empty()
        with silent.accept()[0] as connection, connection.makefile("rb") as stream:
            stream.readline()
            sent = stream.read(int(http.client.parse_headers(stream)["Content-Length"]))
    assert json.loads(sent).keys() == {"learner", "lesson", "marks"} and b"secret_name" not in sent
    assert json.loads(sent)["marks"]["towards"]["score"] == 0
    assert check("towards", towards(answer_source("towards"))).status == "passed"  # and now it is down
    check.leave()
    assert not room._links


@pytest.mark.parametrize("address", ["", "abcd1234", "file:///etc/x", "http://127.0.0.1:99999/x", None])
def test_a_bad_address_is_refused_and_starts_nothing(address, check):
    before = set(threading.enumerate())
    with pytest.raises(InputError, match="board's address"):
        check.join(address)
    assert set(threading.enumerate()) <= before


def test_three_hundred_learners_at_once(board):
    page, address = board
    messages = [
        marks(f"l{i}", 2) if i % 3 else marks(f"l{i}", 1, "<img src=x> stops early") for i in range(300)
    ]
    with ThreadPoolExecutor(30) as pool:
        assert {status for status, _ in pool.map(lambda message: request(address, message), messages)} == {
            204
        }
    assert "300 learners" in words(page) and "astar 200 100 100 &lt;img src=x&gt; stops early" in words(page)


@pytest.mark.parametrize(
    "body",
    ["", "[]", "[" * 5000, b"\xff", marks("a", 3), marks("a", float("nan")), marks("a", 1, 7), marks(1, 1)],
)
def test_nonsense_is_refused(body, board):
    assert request(board[1], body)[0] == 400 and "Nobody" in words(board[0])


def test_the_limits(board, monkeypatch):
    page, address = board
    assert request(address + "x", marks("a", 1))[0] == request(address + "/board")[0] == 403
    try:
        assert request(address, marks("a", 1, "x" * boards.MAX_BYTES))[0] == 400
    except ConnectionError:
        assert "Nobody" in words(page)
    monkeypatch.setattr(boards, "LEARNER_RATE", 0.1)  # which is a burst of one
    assert [request(address, marks(who, 1))[0] for who in "aab"] == [204, 429, 204]
    monkeypatch.setattr(boards, "MAX_LEARNERS", 2)
    assert request(address, marks("c", 1))[0] == 429 and "2 learners" in words(page)
