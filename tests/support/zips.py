"""Zip files, made from and read into dictionaries."""

from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile


def zipped(members, method=ZIP_DEFLATED):
    output = BytesIO()
    with ZipFile(output, "w", method) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return output.getvalue()


def unzipped(data):
    with ZipFile(BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}
