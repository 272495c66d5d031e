"""Runs a module as a child process, whose standard error is the server's log."""

import runpy
import sys


def _report(_: object, error: BaseException, __: object) -> None:
    from foreword_models.tracebacks import print_without_messages

    print_without_messages(error)


if __name__ == "__main__":
    sys.excepthook = _report
    del sys.argv[0]
    runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)
