"""Running a base model and its adapter in ONNX Runtime."""

import json
import os
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import batched, groupby
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from firth.encoders.subwords import Splitter, write_vocabulary
from firth.encoders.weights import Weights
from firth.encoders.word_pieces import Line, Pieces, Span
from firth.numeric.arrays import Floats
from firth.system import parallel, progress
from firth.system.files import replacing

# ONNX Runtime reports to its makers unless this is set before it loads.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
import onnxruntime

onnxruntime.disable_telemetry_events()

_PREPARED = "prepared-"
_LINES_A_BLOCK = 4000
_PIECES_A_BATCH = 256


class RunningModel:
    """Threads can share it. What takes long to prepare is kept in the base's `folder`."""

    def __init__(self, folder: Path, adapter: Path, version: str, *, exact: bool = False) -> None:
        def write_graph(path: Path) -> None:
            from firth.encoders import graph

            graph.write_graph(Weights(folder, adapter), path, exact=exact)

        write_pieces = partial(write_vocabulary, folder / "tokenizer.json")
        self._session = _prepared(folder / f"{_PREPARED}{version}.onnx", write_graph, _session_of)
        self._splitter = _prepared(folder / f"{_PREPARED}{version}.npz", write_pieces, Splitter)
        self._dimensions = self._session.get_outputs()[0].shape[-1]
        self._table = folder / "model.safetensors"

    def read(self, lines: Sequence[Line], subject: str = "the lines") -> Floats:
        """Return a unit vector for each line's target."""
        vectors = np.empty((len(lines), self._dimensions), np.float32)
        with progress.task(f"Reading {subject} with the sense model", len(lines)) as task:
            for rows, found in parallel.stream(self._read_batch, self._batches(lines)):
                vectors[rows] = found
                task.advance(len(rows))
        return vectors

    def read_together(self, lines: Sequence[Line]) -> Floats:
        """As `read`, with one pass for all the lines that are the same text."""
        split, rows_of = self._splitter.split(lines), dict[tuple[int, ...], list[int]]()
        for row, pieces in enumerate(split):
            rows_of.setdefault(tuple(pieces.ids), []).append(row)
        vectors = np.empty((len(lines), self._dimensions), np.float32)
        for length, texts in groupby(sorted(rows_of, key=len), len):
            for batch in batched(texts, _PIECES_A_BATCH // length, strict=False):
                spans = [[split[row].target for row in rows_of[ids]] for ids in batch]
                rows = [row for ids in batch for row in rows_of[ids]]
                vectors[rows] = self.read_spans(list(map(list, batch)), spans)
        return vectors

    def read_spans(self, ids: Sequence[list[int]], spans: Sequence[Sequence[Span]]) -> Floats:
        """Return a unit vector for each span of each line, in order. The lines are equally long."""
        wanted = [[place for span in own for place in range(*span)] for own in spans]
        counts = np.array([len(own) for own in wanted])
        is_wanted = np.arange(counts.max()) < counts[:, None]
        places = np.zeros(is_wanted.shape, np.int64)
        places[is_wanted] = [place for own in wanted for place in own]
        inputs = {"embedded": _mapped_embeddings(self._table)[np.array(ids)], "places": places}
        pieces = self._session.run(None, inputs)[0][is_wanted]
        sizes = np.array([stop - start for own in spans for start, stop in own])
        # The head is linear, so it may come before the mean, and a sum points the same way.
        sums = np.add.reduceat(pieces, sizes.cumsum() - sizes)
        return sums / np.linalg.norm(sums, axis=1, keepdims=True)

    def _batches(self, lines: Sequence[Line]) -> Iterator[dict[int, Pieces]]:
        """Yield lines of one length, by their rows."""
        for block in parallel.blocks(len(lines), _LINES_A_BLOCK):
            split = enumerate(self._splitter.split(lines[block]), block.start)
            longest_first = sorted(split, key=lambda row: -len(row[1].ids))
            for length, rows in groupby(longest_first, lambda row: len(row[1].ids)):
                yield from map(dict, batched(rows, _PIECES_A_BATCH // length, strict=False))

    def _read_batch(self, batch: dict[int, Pieces]) -> tuple[list[int], Floats]:
        lines = batch.values()
        spans = [[line.target] for line in lines]
        return list(batch), self.read_spans([line.ids for line in lines], spans)


def _prepared[Loaded](
    path: Path, write: Callable[[Path], None], load: Callable[[Path], Loaded]
) -> Loaded:
    """Load a file, or make it if it is missing or damaged, in place of earlier versions."""
    with suppress(Exception):  # ONNX Runtime's errors have no other base in common
        return load(path)
    with progress.task("Preparing the sense model"), TemporaryDirectory() as scratch:
        write(made := Path(scratch, path.name))
        # If the folder is read-only or another process is at it, we only lose time next time.
        with suppress(OSError):
            for outdated in path.parent.glob(f"{_PREPARED}*{path.suffix}"):
                outdated.unlink()
            with replacing(path) as temporary:
                shutil.copyfile(made, temporary)
        return load(made)


def _session_of(graph: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    # Each of our threads takes a batch, which scales better than threads within an operator.
    options.intra_op_num_threads = 1
    # Shapes change with each batch, and the operators are fused already.
    options.enable_mem_pattern = False
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])


def _mapped_embeddings(path: Path) -> Floats:
    """The table can be 384 MB, of which a corpus needs few rows; `safetensors` would copy it.

    The map lasts for one batch, so that the model can be removed while a server runs.
    """
    with path.open("rb") as file:
        header = json.loads(file.read(int.from_bytes(file.read(8), "little")))
        table = header["embeddings.word_embeddings.weight"]
        start = file.tell() + table["data_offsets"][0]
    return np.memmap(path, "<f4", "r", start, tuple(table["shape"]))
