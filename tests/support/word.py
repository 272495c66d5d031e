"""Small Word documents."""

from tests.support.zips import zipped

W = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
_OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_PACKAGE = "http://schemas.openxmlformats.org/package/2006"
_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml"
_NAMESPACES = (
    f'xmlns:w="{W}" xmlns:r="{_OFFICE}" xmlns:v="urn:schemas-microsoft-com:vml" '
    'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
)
_ROOTS = {"header": "hdr", "footer": "ftr"}


def run(text, properties="", attributes=""):
    content = text if text.startswith("<") else f'<w:t xml:space="preserve">{text}</w:t>'
    return f"<w:r{attributes}>{properties and f'<w:rPr>{properties}</w:rPr>'}{content}</w:r>"


def paragraph(*content):
    return f"<w:p>{''.join(content)}</w:p>"


def document(body, **parts):
    """`parts` are the contents of a header, a footer, footnotes, endnotes or comments."""

    def part(root, content):
        return f'<?xml version="1.0"?>\r\n<w:{root} {_NAMESPACES}>{content}</w:{root}>'

    def links(targets):
        each = (f'<Relationship Id="{k}" Type="{_OFFICE}/{k}" Target="{t}"/>' for k, t in targets)
        return f'<Relationships xmlns="{_PACKAGE}/relationships">{"".join(each)}</Relationships>'

    types = {"document": "document.main"} | {kind: kind for kind in parts}
    overrides = "".join(
        f'<Override PartName="/word/{name}.xml" ContentType="{_TYPE}.{kind}+xml"/>'
        for name, kind in types.items()
    )
    return zipped(
        {
            "[Content_Types].xml": f'<Types xmlns="{_PACKAGE}/content-types"><Default '
            'Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships'
            f'+xml"/>{overrides}</Types>',
            "_rels/.rels": links([("officeDocument", "word/document.xml")]),
            "word/_rels/document.xml.rels": links((kind, f"{kind}.xml") for kind in parts),
            "word/document.xml": part("document", f"<w:body>{body}</w:body>"),
            **{f"word/{k}.xml": part(_ROOTS.get(k, k), content) for k, content in parts.items()},
        }
    )
