"""The near end of the pipe: putting a question to an answer that runs in another process.

Nothing that comes back is trusted. A worker that says anything unexpected counts as dead.
"""

from collections.abc import Sequence
from typing import Any

from coursekit.grading.host import LACKS, MAX_FRAMES, MAX_PRINTED, Limits, Reply, fault
from coursekit.grading.plain import NotPlain, decode, encode
from coursekit.grading.process import WarmProcess


def ask(warm: WarmProcess, arguments: Sequence[Any], limits: Limits) -> Reply | None:
    callbacks = [i for i, argument in enumerate(arguments) if callable(argument)]
    data = [None if callable(argument) else argument for argument in arguments]
    message = warm.exchange({"arguments": data, "callbacks": callbacks, "limits": limits})
    while (call := _as_call(message, callbacks)) is not None:
        message = warm.exchange(arguments[call[0]](call[1]))
    return as_reply(message)


def _as_call(message: Any, callbacks: list[int]) -> tuple[int, Any] | None:
    match message:
        case {"call": int(position), "arguments": ["tuple", *_] as arguments} if position in callbacks:
            return (position, arguments) if _is_plain(arguments) else None
    return None


def as_reply(message: Any) -> Reply | None:
    match message:
        case {"value": value, "printed": str(printed)} if _is_plain(value):
            return {"value": value, "printed": printed[:MAX_PRINTED]}
        case {"fault": str(kind), "message": str(text), "frames": list(frames), "printed": str(printed)}:
            lack = message.get("lack")
            if lack in ("", *LACKS) and len(frames) <= MAX_FRAMES and all(map(_is_frame, frames)):
                return fault(kind, text, frames, lack) | {"printed": printed[:MAX_PRINTED]}
    return None


def _is_plain(data: Any) -> bool:
    if isinstance(data, float | bool | None):
        return True
    try:
        return not isinstance(data, dict) and encode(decode(data)) is not None
    except (NotPlain, LookupError, TypeError, ValueError, RecursionError):
        return False


def _is_frame(frame: Any) -> bool:
    match frame:
        case [str(), int(), list(excerpt)] if len(str(frame)) < 10_000:
            return all(isinstance(row, list) and list(map(type, row)) == [int, str] for row in excerpt)
    return False
