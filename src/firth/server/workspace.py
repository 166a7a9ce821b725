"""What a running server holds: its corpus, or the files from which to build one."""

import re
from pathlib import Path

from firth.clouds.studying import warm_up
from firth.corpus.building import build_nearby
from firth.corpus.corpus import Corpus, load
from firth.corpus.manifest import is_corpus
from firth.errors import InputError, SettingError, require_choice
from firth.exchange.nephovis import NephoVis
from firth.server.answers import Json
from firth.server.imported_questions import ImportedQuestions
from firth.server.jobs import Job
from firth.server.offline import page_of
from firth.server.service import Service, ask
from firth.server.studies import OpenStudies
from firth.words.vectors import WordVectors

# Characters and names that some file system refuses, or gives a meaning.
_UNSAFE = re.compile(
    r'[\x00-\x1f<>:"\\|?*]|^\.+|[. ]+$|^(?=(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$))', re.I
)


class ServedCorpus(Service):
    def export(self, options: Json, models: list[str]) -> Json:
        return page_of(self._studies.of(options), models)


class Workspace:
    def __init__(
        self,
        corpus: Corpus | NephoVis | None,
        folder: Path,
        uploads: Path,
        vectors: WordVectors | None = None,
    ) -> None:
        self._vectors = vectors
        self._service: ServedCorpus | ImportedQuestions | None = None
        self._folder, self._uploads = folder, uploads
        self._warming: Job | None = None
        if isinstance(corpus, NephoVis):
            self._service = ImportedQuestions(corpus)
        elif corpus is not None:
            self._serve(corpus)

    def ask(self, question: str, arguments: Json) -> Json:
        return ask(self._service or _Start(self), question, arguments)

    def upload_path(self, batch: str, name: str) -> Path:
        """Return where an uploaded file goes: always inside its batch's folder."""
        if self._service:
            raise SettingError(
                "A corpus is open already. Start firth explore again to build another."
            )
        parts = [_UNSAFE.sub("_", part) for part in name.split("/") if part]
        if not parts:
            raise InputError("A file has no name.")
        return self._batch(batch).joinpath(*parts)

    def corpora(self) -> list[str]:
        return sorted(path.name for path in self._folder.glob("*.firth") if is_corpus(path))

    def open(self, name: str) -> None:
        require_choice("The corpus", name, self.corpora())
        self._serve(load(self._folder / name))

    def build(self, batch: str, name: str, options: Json) -> None:
        source = self._batch(batch)
        try:
            safe = _UNSAFE.sub("_", name.strip().replace("/", "_")[:80]).removesuffix(".firth")
            self._serve(build_nearby([source], self._folder, safe or "corpus", **options))
        except InputError as error:
            # The user knows the files by their own names, not by our temporary folder.
            message = re.sub(re.escape(str(source)) + r"[/\\]", "", str(error))
            raise InputError(message.replace(str(source), "these files")) from error

    def close(self) -> None:
        if self._warming:
            self._warming.cancel()

    def _serve(self, corpus: Corpus) -> None:
        """While the user reads the start page, load the kernels and count the corpus."""
        self._service = ServedCorpus(OpenStudies(corpus))
        self._service.given_vectors = self._vectors
        self._warming = Job(lambda: warm_up(corpus))

    def _batch(self, batch: str) -> Path:
        if not re.fullmatch(r"[a-z0-9]{6,40}", batch):
            raise SettingError("This upload is not valid. Reload the page.")
        return self._uploads / f"batch-{batch}"


class _Start:
    """The questions that can be asked while there is no corpus."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def corpus(self) -> Json:
        return {"corpora": self._workspace.corpora()}

    def open(self, name: str) -> Json:
        self._workspace.open(name)

    def build(self, batch: str, name: str, lang: str | None, split: str | None) -> Json:
        self._workspace.build(batch, name, {"lang": lang, "split": split})
