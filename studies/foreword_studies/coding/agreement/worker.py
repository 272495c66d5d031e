"""The child process that compares coders. It answers each line of JSON with rows, by table."""

import sys

import msgspec

from foreword_studies.coding.agreement.comparing import compare
from foreword_studies.coding.agreement.units import Work

if __name__ == "__main__":
    for line in sys.stdin.buffer:
        tables = compare(msgspec.json.decode(line, type=Work))
        sys.stdout.buffer.write(msgspec.json.encode(tables) + b"\n")
        sys.stdout.buffer.flush()
