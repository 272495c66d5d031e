"""The child process that compares coders. It answers each line of JSON with rows, by table."""

from foreword_studies.coding.agreement.comparing import compare
from foreword_studies.coding.agreement.units import Work
from foreword_studies.workers import serve

if __name__ == "__main__":
    serve(Work, compare)
