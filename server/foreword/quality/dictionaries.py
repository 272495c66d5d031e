"""Finding a Hunspell dictionary among those that are on this machine."""

import os
from collections.abc import Iterator
from pathlib import Path

import hunspell
from babel.core import get_global

from foreword_models.catalog.language_tags import variety

_PLACES = (
    "~/.local/share/hunspell",
    "~/Library/Spelling",
    "/Library/Spelling",
    "/usr/local/share/hunspell",
    "/usr/share/hunspell",
    "/usr/share/myspell",
    "/usr/share/myspell/dicts",
)
_LIBREOFFICE = (
    ("/usr", "lib*/libreoffice/share/extensions/dict-*"),
    ("/opt", "libreoffice*/share/extensions/dict-*"),
    ("/Applications", "LibreOffice.app/Contents/Resources/extensions/dict-*"),
    (os.environ.get("PROGRAMFILES", "C:/Program Files"), "LibreOffice/share/extensions/dict-*"),
)
# Regions with a spelling of their own, in which the usual dictionary would mark right words.
_OWN_SPELLING = {
    "de": {"CH": "CH", "LI": "CH"},
    "en": {"CA": "CA"} | dict.fromkeys(("GB", "IE", "AU", "NZ", "ZA", "IN"), "GB"),
    "pt": dict.fromkeys(("PT", "AO", "MZ", "CV"), "PT"),
}


def find_dictionary(lang: str, folder: Path) -> Path | None:
    """Its `.dic` file: of the very region if possible, and from `folder` before anywhere else."""
    language, script, region = variety(lang)
    usual_region = get_global("likely_subtags").get(language, "").rpartition("_")[2]
    spellings = _OWN_SPELLING.get(language, {})

    def fits(path: Path) -> bool:
        found = variety(path.stem)
        alike = not region or spellings.get(found.region) == spellings.get(region)
        return found[:2] == (language, script) and alike and path.with_suffix(".aff").is_file()

    def distance(path: Path) -> tuple[bool, bool, bool]:
        found = variety(path.stem).region
        return bool(region) and found != region, path.parent != folder, found != usual_region

    paths = (path for place in _folders(folder) for path in sorted(place.glob("*.dic")))
    return min(filter(fits, paths), key=distance, default=None)


def _folders(own: Path) -> Iterator[Path]:
    yield own
    yield from (Path(place) for place in os.environ.get("DICPATH", "").split(os.pathsep) if place)
    yield from (Path(place).expanduser() for place in _PLACES)
    for root, pattern in _LIBREOFFICE:
        yield from sorted(Path(root).glob(pattern))
    yield Path(hunspell.__file__).with_name("dictionaries")  # American English comes with it.
