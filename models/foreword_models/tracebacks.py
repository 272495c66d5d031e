"""Tracebacks that are fit for a log. An exception's message may quote somebody's text."""

import os
import sys
import traceback


def without_messages(error: BaseException) -> str:
    """Its kind and the code that it came through, after those of its causes."""
    parts, seen, waiting = [], set(), [error]
    while waiting:
        if id(each := waiting.pop()) in seen:
            continue
        seen.add(id(each))
        number = each.errno if isinstance(each, OSError) else None
        kind = type(each).__name__ + (f" ({os.strerror(number)})" if number else "")
        frames = "".join(traceback.format_tb(each.__traceback__))
        parts.append(f"Traceback (most recent call last):\n{frames}{kind}")
        waiting += each.exceptions if isinstance(each, BaseExceptionGroup) else ()
        if cause := each.__cause__ or (None if each.__suppress_context__ else each.__context__):
            waiting.append(cause)
    return "\n".join(reversed(parts))


def print_without_messages(error: BaseException | None) -> None:
    if error and not isinstance(error, KeyboardInterrupt | SystemExit):
        print(without_messages(error), file=sys.stderr)
