"""A new Word document from plain text, with a paragraph for each line."""

from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

from foreword.formats.docx.file import DOCX
from foreword.formats.markup import escape, quote

_SCHEMAS = "http://schemas.openxmlformats.org"
_DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_FRAME = {
    "[Content_Types].xml": f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
    '<Default Extension="rels" '
    'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
    f'<Override PartName="/word/document.xml" ContentType="{DOCX.media_type}.main+xml"/></Types>',
    "_rels/.rels": f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">'
    f'<Relationship Id="rId1" Type="{_SCHEMAS}/officeDocument/2006/relationships/officeDocument" '
    'Target="word/document.xml"/></Relationships>',
}
_TEXT = '<w:t xml:space="preserve">'


def from_text(text: str, language: str | None) -> bytes:
    """`language` is for Word's spelling check."""
    properties = f"<w:rPr><w:lang w:val={quote(language)}/></w:rPr>" if language else ""
    lines = (escape(line).replace("\t", f"</w:t><w:tab/>{_TEXT}") for line in text.splitlines())
    body = "".join(f"<w:p><w:r>{properties}{_TEXT}{line}</w:t></w:r></w:p>" for line in lines)
    document = (
        f'<w:document xmlns:w="{_SCHEMAS}/wordprocessingml/2006/main">'
        f"<w:body>{body or '<w:p/>'}</w:body></w:document>"
    )
    with ZipFile(output := BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, part in (_FRAME | {"word/document.xml": document}).items():
            archive.writestr(name, _DECLARATION + part)
    return output.getvalue()
