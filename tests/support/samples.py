"""Small files of the project's own."""

from xml.sax.saxutils import escape

EN_FR = {"source_lang": "en", "target_lang": "fr"}


def xliff(*units, pair=("en", "fr")):
    """Each unit is what goes inside a trans-unit, or that with the trans-unit's attributes."""
    described = (unit if isinstance(unit, tuple) else (unit, "") for unit in units)
    body = "".join(
        f'<trans-unit id="{number}"{attributes}>{inner}</trans-unit>\n'
        for number, (inner, attributes) in enumerate(described, 1)
    )
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        '<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">\n'
        f'<file original="a" datatype="plaintext" source-language="{pair[0]}" '
        f'target-language="{pair[1]}"><body>\n{body}</body></file></xliff>\n'
    )


def tmx(pairs, languages=("en", "fr")):
    def variant(language, text):
        return f'<tuv xml:lang="{language}"><seg>{escape(text)}</seg></tuv>'

    units = "".join(f"<tu>{''.join(map(variant, languages, pair))}</tu>\n" for pair in pairs)
    header = f'<header srclang="{languages[0]}" datatype="plaintext" segtype="sentence"/>'
    return f'<?xml version="1.0"?>\n<tmx version="1.4">{header}<body>\n{units}</body></tmx>'
