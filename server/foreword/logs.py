"""The log of a server or a worker. It holds nobody's text, and no token or link."""

import logging
import os
import sys
import threading

from foreword_models.tracebacks import print_without_messages, without_messages

OURS = ("foreword", "foreword_models", "foreword_studies")


class _Discreet(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        if record.name.partition(".")[0] not in OURS:
            # A library puts what it was given in the arguments, and asyncio in the later lines.
            said = record.msg if isinstance(record.msg, str) else type(record.msg).__name__
            record.msg, record.args = f"{record.name}: {said.strip().partition(chr(10))[0]}", None
        if record.exc_info and (error := record.exc_info[1]):
            record.exc_text = without_messages(error)
        return super().format(record)


def start_logging(level: str) -> None:
    """At `debug`, exceptions keep their messages."""
    needs_time = not (sys.stderr.isatty() or "JOURNAL_STREAM" in os.environ)
    layout = "%(asctime)s %(levelname)s %(message)s" if needs_time else "%(message)s"
    handler = logging.StreamHandler()
    kind = logging.Formatter if level == "debug" else _Discreet
    handler.setFormatter(kind(layout, "%Y-%m-%dT%H:%M:%S%z"))
    logging.basicConfig(handlers=[handler], level=logging.WARNING)
    for name in OURS:
        logging.getLogger(name).setLevel(level.upper())
    if level != "debug":
        threading.excepthook = lambda failure: print_without_messages(failure.exc_value)
        sys.unraisablehook = lambda failure: print_without_messages(failure.exc_value)
