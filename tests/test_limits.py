"""docs/security.md against the code. A comment in each row names its constants."""

import ast
import re
from functools import cache
from importlib import import_module
from pathlib import Path

ROOT = Path(__file__).parents[1]
PAGE = (ROOT / "docs/security.md").read_text("utf-8")
ROWS = re.findall(r"^\|[^|]*\|(.*)<!-- (.*) --> \|$", PAGE, re.M)
UNITS = {"": 1, " MB": 2**20, " GB": 2**30}
STATES_A_LIMIT = re.compile(r"\b(may|can) \w+ .*\{|(up to|more than|limit is) \{")


@cache
def constants():
    """By full name, whether each is plainly a limit: in a `limits.py`, or named in a refusal."""
    found = {}
    for path in (
        path for top in ("server", "models", "studies") for path in ROOT.glob(f"{top}/**/*.py")
    ):
        module, source = (
            ".".join(path.relative_to(ROOT).with_suffix("").parts[1:]),
            path.read_text("utf-8"),
        )
        refusals = " ".join(_refusals(source))
        for names in re.findall(r"^([A-Z][A-Z_, =]*) = [\d(]", source, re.M):
            for name in re.findall(r"\w+", names):
                is_named = re.search(rf"\{{{name}\b", refusals) and "FEWEST" not in name
                found[f".{module}.{name}"] = path.name == "limits.py" or bool(is_named)
    return found


def _refusals(source):
    if "Error(" in source and re.search(r"\{[A-Z_]{3}", source):
        raised = (
            ast.unparse(it) for it in ast.walk(ast.parse(source)) if isinstance(it, ast.Raise)
        )
        yield from filter(STATES_A_LIMIT.search, raised)


def full_name(ending):
    names = [name for name in constants() if name.endswith(f".{ending}")]
    assert len(names) == 1, f"{ending} must name one constant, and names {names}"
    return names[0]


def test_each_row_gives_the_values_of_its_constants():
    assert len(ROWS) > 50
    for stated, names in ROWS:
        figures = re.findall(r"(\d[\d,]*)( [MG]B|)", stated)
        values = {int(digits.replace(",", "")) * UNITS[unit] for digits, unit in figures}
        for module, _, name in (full_name(each)[1:].rpartition(".") for each in names.split()):
            assert getattr(import_module(module), name) in values, (name, stated)


def test_each_limit_in_the_code_has_a_row():
    listed = {full_name(each) for _, names in ROWS for each in names.split()}
    assert [name for name, is_limit in constants().items() if is_limit and name not in listed] == []
