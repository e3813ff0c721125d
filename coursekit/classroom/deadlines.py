"""How late a piece of work is, and what that costs."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta

from coursekit.core.errors import InputError

DAY, MINUTE = timedelta(days=1), timedelta(minutes=1)
MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
# As an English Moodle writes it: "Monday, 1 February 2027, 11:59 PM", or with the month first.
MOODLE_TIME = re.compile(
    r"(?:(\d\d?) ([a-z]+)|([a-z]+) (\d\d?)),? (\d{4}),? (\d\d?):(\d\d)\s*([ap]m)?", re.IGNORECASE
)


@dataclass(frozen=True)
class Deadline:
    due: str = ""  # in ISO 8601, by the clock on the wall
    penalty: float = 0  # per cent of the lesson's points, for each day that has begun
    most: float = 100

    def __post_init__(self) -> None:
        if not (0 <= self.penalty <= 100 and 0 <= self.most <= 100):
            raise InputError("A late penalty is a number of per cent, from 0 to 100.")

    def extended(self, extension: str) -> datetime | None:
        """An extension is a moment, or a number of days."""
        due = read_moment(self.due) if self.due else None
        if (days := read_days(extension)) is not None:
            return due and due + days * DAY
        return read_moment(extension) if extension else due

    def doubts(self, saved: Sequence[datetime]) -> bool:
        """Whether files seem to have the time when they were copied: all are late, or most in one minute."""
        late = sorted(time for time in saved if self.due and days_after(read_moment(self.due), time))
        most = max(len(saved) // 2, 2)
        return len(late) == len(saved) or any(b - a < MINUTE for a, b in zip(late, late[most:], strict=False))

    def cost(self, days: float) -> float:
        return min(self.penalty * math.ceil(days), self.most)

    @property
    def is_flat(self) -> bool:
        """Whether every delay costs the same."""
        return self.cost(1) == min(self.most, 100 * bool(self.penalty))


def read_days(text: str) -> float | None:
    days = re.fullmatch(r"(\d{1,3}(?:[.,]\d+)?) *(?:days?)?", text, re.IGNORECASE)
    return float(days[1].replace(",", ".")) if days else None


def read_moment(text: str) -> datetime:
    """Only with the year first, since 01/02 is two dates. A day with no time lasts until its end."""
    try:
        moment = datetime.fromisoformat(text.strip().replace("/", "-") + " 23:59" * (":" not in text))
        return moment.astimezone().replace(tzinfo=None) if moment.tzinfo else moment
    except (ValueError, OverflowError, OSError) as error:
        raise InputError(
            f"Write a date with the year first, as in 2027-02-01 17:00, not {text!r:.40}."
        ) from error


def moodle_time(text: str) -> str:
    """In ISO 8601, or "" if there is none that we can read."""
    with suppress(ValueError):
        if found := MOODLE_TIME.search(text):
            day, month = found[1] or found[4], MONTHS.index((found[2] or found[3]).lower()[:3]) + 1
            hour = int(found[6]) % 12 + 12 * (found[8].lower() == "pm") if found[8] else int(found[6])
            return datetime(int(found[5]), month, int(day), hour, int(found[7])).isoformat()
    return ""


def days_after(due: datetime, handed_in: datetime) -> int:
    """Seconds are ignored, so 23:59:30 is in time for 23:59."""
    return max(0, math.ceil((handed_in.replace(second=0, microsecond=0) - due) / DAY))
