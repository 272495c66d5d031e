"""What a disk, a copy or a person may do to a model's files."""

import shutil


def _flipped(data, chance):
    at = chance.randrange(len(data))
    return data[:at] + bytes([data[at] ^ 1 << chance.randrange(8)]) + data[at + 1 :]


HARMS = {
    "truncated": lambda data, chance: data[: chance.randrange(len(data))],
    "flipped": _flipped,
    "garbled": lambda data, chance: chance.randbytes(min(len(data), 4096)) + data[4096:],
    "missing": None,
}


def harmed_copy(folder, target, file, harm, chance):
    """Only the harmed file takes up room."""
    shutil.rmtree(target, ignore_errors=True)
    target.mkdir(parents=True)
    for path in folder.iterdir():
        if path.is_file() and path.name != file:
            (target / path.name).symlink_to(path)
    if change := HARMS[harm]:
        (target / file).write_bytes(change((folder / file).read_bytes(), chance))


def files_of(folder):
    return sorted(p.name for p in folder.iterdir() if p.is_file() and p.suffix != ".lock")
