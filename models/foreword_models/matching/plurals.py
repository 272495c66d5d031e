"""Plurals and feminines that Snowball does not lead back to their base form."""

_ENDINGS = {
    "en": "children:child feet:foot teeth:tooth mice:mouse men:man people:person ves:f ives:ife "
    "ses:sis buses:bus ices:ex rices:rix dices:dix teria:terion teria:terium mena:menon",
    "de": "men:ma onten:onto iken:iko ien:ium een:eum tren:trum iren:irus usse:us eme:em emen:em",
    "fr": "aux:ail jeux:jeu lois:loi ive:if ives:if elle:eau elles:eau lique:lic liques:lic",
    "es": "ces:z",
    "pt": "ões:ão ães:ão ais:al éis:el veis:vel óis:ol ns:m leis:lei",
}
_PAIRS = {lang: [pair.split(":") for pair in pairs.split()] for lang, pairs in _ENDINGS.items()}


def base_forms(word: str, language: str) -> list[str]:
    """Guesses from the ending of a word in lower case. Most are no words, and so match no term."""
    pairs = _PAIRS.get(language, ())
    return [word.removesuffix(ending) + base for ending, base in pairs if word.endswith(ending)]
