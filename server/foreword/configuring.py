"""Reading the table of settings from flags, the environment and a TOML file."""

import os
import re
from collections.abc import Collection, Mapping
from dataclasses import Field, fields
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, get_args, get_origin

import msgspec
import platformdirs

from foreword.errors import BadInputError

PREFIX, CONFIG, IN_FILE = "FOREWORD_", "config", "_file"
FILE_BYTES = 64 * 1024


class Given(NamedTuple):
    value: Any
    source: str
    """The flag, variable or file, as a person would name it."""


def flag_of(key: str) -> str:
    return f"--{key.replace('_', '-')}"


def variable_of(key: str) -> str:
    return PREFIX + key.upper()


def keys_of(setting: Field[Any]) -> tuple[str, ...]:
    name = setting.name
    return (name, name + IN_FILE) if setting.metadata["secret"] else (name,)


def given(table: Any, flags: Mapping[str, Any]) -> dict[str, Given]:
    """The settings that are not left to their defaults."""
    keys, file = _keys(table), settings_file(flags)
    by_flag = {key: Given(flags.get(key), flag_of(key)) for key in keys}
    by_variable = {key: Given(os.environ.get(variable_of(key)), variable_of(key)) for key in keys}
    layers = [(by_flag, Path()), (by_variable, Path())]
    if file:
        layers.append((_from_file(file, keys), file.parent))
    found: dict[str, Given] = {}
    for layer, folder in layers:
        present = {key: it for key, it in layer.items() if it.value not in (None, "")}
        for setting in fields(table):
            if setting.name not in found and present.keys() & keys_of(setting):
                found[setting.name] = _converted(setting, present, folder)
    return found


def settings_file(flags: Mapping[str, Any]) -> Path | None:
    if named := flags.get(CONFIG) or os.environ.get(variable_of(CONFIG)):
        return _path(named, Path())
    usual = platformdirs.user_config_path("foreword", appauthor=False) / "settings.toml"
    return usual if os.path.exists(usual) else None  # noqa: PTH110  A closed home is no error.


def pass_on(table: Any, flags: Mapping[str, Any]) -> None:
    """Make variables of flags, which thus hold for any command and for its child processes."""
    if not any(flags.values()):
        return
    given(table, flags)  # An error names the flag.
    for keys in [(CONFIG,), *map(keys_of, fields(table))]:
        if any(flags.get(key) for key in keys):
            os.environ.update({variable_of(key): flags.get(key) or "" for key in keys})


def stray_variables(table: Any) -> list[str]:
    """A warning for each that looks like a setting and is none."""
    known = [variable_of(key) for key in (CONFIG, *_keys(table))]
    return [
        f"{name} is not a setting, and is ignored.{_hint(name, known, 0.85)}"
        for name in sorted(os.environ)
        if name.startswith(PREFIX) and name not in known
    ]


def as_text(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return f"{value:g}"
    return without_passwords("" if value is None else str(value))


def without_passwords(text: str) -> str:
    """Those within URLs."""
    return re.sub(r"://(?:(?!://)\S)*@", "://(hidden)@", text)


def _keys(table: Any) -> list[str]:
    return [key for setting in fields(table) for key in keys_of(setting)]


def _from_file(file: Path, keys: Collection[str]) -> dict[str, Given]:
    import tomllib

    text = _text_of(file, "The settings file")
    try:
        values = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise BadInputError(
            f"{file} is not TOML: {error}. A line looks like port = 8000 or data = '/srv/foreword'."
        ) from None
    for key, value in values.items():
        if key not in keys:
            hint = " The file has no sections." if isinstance(value, dict) else _hint(key, keys)
            raise BadInputError(
                f"{file} has the key {key[:50]!r}, which is not a setting.{hint} "
                "`foreword serve --help` lists them."
            )
    return {key: Given(value, str(file)) for key, value in values.items()}


def _converted(setting: Field[Any], layer: Mapping[str, Given], folder: Path) -> Given:
    name, is_secret = setting.name, setting.metadata["secret"]
    *others, key = [key for key in keys_of(setting) if key in layer]
    value, source = layer[key]
    if others:
        raise BadInputError(f"Both {name} and {key} are given ({source}). Keep one of them.")
    kind: Any = setting.type
    try:
        if key != name:
            file = _path(value, folder)
            value, source = _text_of(file, f"The file for {name}").strip(), f"{source}: {file}"
            if not value or "\n" in value:
                raise ValueError("The file must hold the secret alone, on one line")
        if Path in (kind, *get_args(kind)):
            return Given(_path(value, folder), source)
        if get_origin(kind) is Literal and value not in get_args(kind):
            raise ValueError(f"It can be {', '.join(get_args(kind))}")
        converted = msgspec.convert(
            value, Annotated[kind, setting.metadata["bounds"]], strict=False
        )
        if check := setting.metadata["check"]:
            check(converted)
        return Given(converted, source)
    except ValueError as error:
        shown = "not usable" if is_secret else without_passwords(repr(value))[:200]
        cause = "It can be true or false" if kind is bool else without_passwords(str(error))
        raise BadInputError(f"The setting {name} is {shown} ({source}). {cause}.") from None


def _path(value: Any, folder: Path) -> Path:
    if not isinstance(value, str | Path):
        raise ValueError("Give a path, in quotes")
    return (folder / os.path.expanduser(value)).resolve()  # noqa: PTH111  It never raises.


def _text_of(file: Path, role: str) -> str:
    from foreword.formats.encoding import decode, with_newlines

    try:
        with file.open("rb") as opened:
            data = opened.read(FILE_BYTES + 1)
        if len(data) > FILE_BYTES:
            raise BadInputError(f"It may have {FILE_BYTES:,} bytes.")
        is_plain = data.isascii() and b"\0" not in data  # Spares every command the detector.
        return with_newlines(data.decode() if is_plain else decode(data).text)
    except (OSError, BadInputError) as error:
        cause = f"{error.strerror}." if isinstance(error, OSError) else error
        raise BadInputError(f"{role}, {file}, cannot be read. {cause}") from None


def _hint(name: str, known: Collection[str], likeness: float = 0.7) -> str:
    from difflib import get_close_matches

    by_folded = {each.casefold(): each for each in known}
    close = get_close_matches(name.casefold(), by_folded, 1, likeness)
    return f" Did you mean {by_folded[close[0]]}?" if close else ""
