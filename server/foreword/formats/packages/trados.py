"""The project file in a Trados package, which names its languages and its files' roles."""

from foreword.errors import BadInputError
from foreword.formats.archive import Archive, inside
from foreword.formats.content import Languages
from foreword.formats.markup import Document
from foreword_models.catalog.language_tags import closest


class TradosProject:
    """For one target language: `target` if the package has it, or else its first."""

    def __init__(self, archive: Archive, names: list[str], target: str | None) -> None:
        projects = [name for name in names if name.lower().endswith(".sdlproj")]
        if not projects:
            raise BadInputError("The package lacks its project file (.sdlproj).")
        self.name = projects[0]
        self._top = self.name[: self.name.rfind("/") + 1]
        with inside(self.name):
            self._document = Document(archive.read(self.name), ["PackageProject", "Project"])
            root = self._document.root
        references = {
            self._top + (version.get("PhysicalPath") or "").replace("\\", "/")
            for file in root.descendants("ProjectFile")
            if file.get("Role") == "Reference"
            for version in file.descendants("FileVersion")
        }
        work: dict[str, list[str]] = {}
        for name in names:
            if name.lower().endswith(".sdlxliff") and name not in references:
                work.setdefault(self._folder(name).lower(), []).append(name)
        sources = {
            code: direction.get("SourceLanguageCode")
            for direction in root.descendants("LanguageDirection")
            if (code := direction.get("TargetLanguageCode") or "").lower() in work
        }
        if not sources:
            raise BadInputError(
                "The package has no .sdlxliff file in a target language's folder. Its sender has "
                "to prepare the files in Trados first."
            )
        chosen = (target and closest(target, sources)) or next(iter(sources))
        self.languages = Languages(sources[chosen], chosen)
        self.files = work[chosen.lower()]
        self.folder = f"{self._top}{self._folder(self.files[0])}/"
        folders = [code or "" for code in (*sources, *sources.values()) if code != chosen]
        elsewhere, used = {"reports", *map(str.lower, folders)}, {self.name, *self.files}
        self.others = [
            n for n in names if n not in used and self._folder(n).lower() not in elsewhere
        ]
        self.remarks = []
        if rest := ", ".join(code for code in sources if code != chosen):
            self.remarks.append(
                f"This job is for {chosen}. The package also has files for {rest}, which go back "
                "unchanged. To translate them too, import this job's return package with that "
                "target language."
            )

    def returned(self) -> bytes:
        """Trados finds the project and its files again by their ids, so those stay as they are."""
        document = self._document
        return document.patched(
            [document.set_attribute(document.root, "PackageType", "ReturnPackage")]
        )

    def _folder(self, name: str) -> str:
        return name.removeprefix(self._top).partition("/")[0]
