"""Reading all sources in order, a batch at a time."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from firth.errors import InputError
from firth.reading.conllu import read_conllu
from firth.reading.decoding import NotTextError, open_text
from firth.reading.jsonl import read_jsonl
from firth.reading.passages import Passage, ReadOptions
from firth.reading.plain import read_plain
from firth.reading.sources import Source

_READERS = {"text": read_plain, "jsonl": read_jsonl, "conllu": read_conllu}


class Batch(NamedTuple):
    passages: list[Passage]
    annotated: bool  # the passages are CoNLL-U


@dataclass
class Reader:
    """Also keeps account of which files were read, and which were left out and why."""

    sources: Sequence[Source]
    options: ReadOptions
    read: list[dict[str, str]] = field(default_factory=list)
    skipped: list[dict[str, str]] = field(default_factory=list)

    @property
    def total_bytes(self) -> int:
        return sum(s.path.stat().st_size for s in self.sources if s.format and s.path.is_file())

    def batches(self, characters: int, advance: Callable[[int], None]) -> Iterator[Batch]:
        batch, size = Batch([], False), 0
        for source in self.sources:
            annotated = source.format == "conllu"
            for passage in self._passages(source, advance):
                if batch.passages and (size >= characters or annotated != batch.annotated):
                    yield batch
                    batch, size = Batch([], False), 0
                batch = batch if batch.passages else Batch([], annotated)
                batch.passages.append(passage)
                size += sum(map(len, passage.texts)) + 20 * len(passage.ids)
        if batch.passages:
            yield batch

    def _passages(self, source: Source, advance: Callable[[int], None]) -> Iterator[Passage]:
        if source.format is None:
            self.skipped.append({"name": source.name, "reason": "not a format that Firth reads"})
            return
        if not source.path.is_file():
            raise InputError(f"Cannot read {source.path}: it is a broken link, a pipe or a device.")
        try:
            with open_text(source.path, self.options.encoding) as file:
                done, empty = 0, True
                for index, passage in enumerate(
                    _READERS[source.format](file, source, self.options)
                ):
                    empty = False
                    yield passage
                    if len(passage.texts[0]) > 1000 or len(passage.ids) > 1 or index % 100 == 0:
                        advance(file.bytes_read - done)
                        done = file.bytes_read
        except NotTextError:
            if source.named:
                raise
            self.skipped.append({"name": source.name, "reason": "not a text file"})
            return
        if empty:
            self.skipped.append({"name": source.name, "reason": "empty"})
        else:
            self.read.append(
                {"name": source.name, "format": source.format, "encoding": file.encoding}
            )
