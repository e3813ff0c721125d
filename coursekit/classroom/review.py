"""The marker's page. It is plain forms, so a decision is on the disk before the next answer shows."""

import secrets
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from tornado import web

from coursekit.classroom.deadlines import read_days
from coursekit.classroom.decisions import Decision
from coursekit.classroom.desk import Case, Desk
from coursekit.classroom.overrides import ids_in
from coursekit.classroom.results import bring_up_to_date
from coursekit.classroom.serving import LOOPBACK, Handler, serving
from coursekit.classroom.sheets import number
from coursekit.core.errors import InputError
from coursekit.grading.feedback import markdown

MAX_BYTES, PUBLISH_SECONDS = 200_000, 3
COMMENT_KEYS = "qwertyuio"


@contextmanager
def reviewing(out: str | Path, port: int = 0, names: bool = False) -> Iterator[str]:
    """Serve the page for a results folder on this machine alone, and give its secret address."""
    desk, secret = Desk(Path(out)), secrets.token_urlsafe(24)
    given = {"secret": secret, "model": desk}
    routes = [(r"/[^/]*/(\w+)", _Answer, given | {"names": names}), (r"/[^/]*/?", _Questions, given)]
    with _publishing(desk.out), serving(routes, LOOPBACK, port, MAX_BYTES) as port:
        yield f"http://{LOOPBACK}:{port}/{secret}/"


@contextmanager
def _publishing(out: Path) -> Iterator[None]:
    """The tables and pages follow in the background, since a large class takes seconds."""
    stop = threading.Event()

    def follow() -> None:
        while not stop.wait(PUBLISH_SECONDS):
            with suppress(InputError):  # such as a table that is open in a spreadsheet. The last try says so
                bring_up_to_date(out)

    (thread := threading.Thread(target=follow, daemon=True)).start()
    try:
        yield
    finally:
        stop.set()
        thread.join()
        bring_up_to_date(out)


class _Questions(Handler):
    model: Desk

    def get(self) -> None:
        self.page("review_questions.html", title=self.model.intake.titles[0], desk=self.model)


class _Answer(Handler):
    model: Desk

    def initialize(self, secret: str, model: Desk, names: bool = False) -> None:
        super().initialize(secret, model)
        self.names = names

    def get(self, key: str) -> None:
        case = self._case(key)
        self._show(case, self.model.decision(case))

    def post(self, key: str) -> None:
        case, desk, field = self._case(key), self.model, partial(self.get_body_argument, default="")
        if field("withdraw"):
            desk.withdraw(case)
            return self.redirect(key, status=303)
        score, days, ids = number(field("score")), read_days(field("days_late")), ids_in(field("ids"))
        ticks, comments = self.get_body_arguments("tick", strip=False), self.get_body_arguments("comment")
        try:
            if (field("score") and score is None) or (field("days_late") and days is None):
                raise InputError("A score and a number of days are numbers.")
            desk.decide(case, score, ticks, comments, ids, days)
        except InputError as error:
            self.set_status(400)
            typed = Decision("", "", "", score, ticks, list(filter(None, comments)), ids, days)
            return self._show(case, typed, f"Not saved. {error}")
        self.redirect(following.key if (following := desk.after(case)) else "./", status=303)

    def _case(self, key: str) -> Case:
        for cases in self.model.queues.values():
            if key in cases:
                return cases[key]
        raise web.HTTPError(404)

    def _show(self, case: Case, decision: Decision | None, problem: str = "") -> None:
        desk, is_named = self.model, self.names or bool(self.get_query_argument("who", ""))
        keys, item = list(desk.queues[case.exercise]), desk.item(case.exercise)
        self.page(
            "review_answer.html",
            title=item.title,
            desk=desk,
            case=case,
            item=item,
            answer=desk.answer(case),
            decision=decision,
            problem=problem,
            is_named=is_named,
            shown=str if is_named else case.masked,
            keys=keys,
            place=keys.index(case.key),
            comments=list(
                dict.fromkeys([*desk.comments(case.exercise), *(decision.comments if decision else ())])
            ),
            comment_keys=COMMENT_KEYS,
            markdown=markdown,
        )
