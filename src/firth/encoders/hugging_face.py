"""A target's vector in a Hugging Face encoder."""

import threading
from functools import lru_cache
from pathlib import Path

import numpy as np

from firth.encoders.word_pieces import MOST_SUBWORDS, Line, Pieces, around_target
from firth.errors import SettingError
from firth.numeric.arrays import Floats
from firth.system import parallel, progress
from firth.system.extras import import_extra, require_extra

LAYERS = 3
_SUBWORDS_A_BATCH = 2000
_MODULES = ("torch", "transformers")
_EXTRA = {"package": " ".join(_MODULES), "purpose": "A transformer"}
_LINES_A_BLOCK = 4000

_one_at_a_time = threading.Lock()  # a model uses every core, and its tokenizer is not shareable


def require_transformers() -> None:
    for module in _MODULES:
        require_extra(module, **_EXTRA)


def transformer_version(name: str | None) -> list[object]:
    """Return what tells a folder's present files from those that were there before."""
    folder = Path(name or "")
    files = sorted(folder.glob("*.*")) if name and folder.is_dir() else []
    return [name, *([file.name, file.stat().st_size, file.stat().st_mtime_ns] for file in files)]


def read_targets(name: str, lines: list[Line]) -> Floats:
    """Return the mean of the last three layers over each target's subwords."""
    with (
        _one_at_a_time,
        progress.task("Reading the lines with the transformer", len(lines)) as task,
    ):
        reader = _load(name, str(transformer_version(name)))
        blocks = parallel.blocks(len(lines), _LINES_A_BLOCK)
        return np.vstack([reader.read(lines[block], task) for block in blocks])


@lru_cache(maxsize=1)
def _load(name: str, _version: str) -> _Reader:
    return _Reader(name)


class _Reader:
    def __init__(self, name: str) -> None:
        torch, library = (import_extra(module, **_EXTRA) for module in _MODULES)
        library.logging.set_verbosity_error()
        library.logging.disable_progress_bar()
        try:
            with progress.task(f"Loading {name}"):
                self._tokenizer = library.AutoTokenizer.from_pretrained(
                    name, trust_remote_code=False
                )
                model = library.AutoModel.from_pretrained(name, trust_remote_code=False)
        except (OSError, ValueError, ImportError) as error:
            reason = str(error).strip().partition("\n")[0][:200]
            raise SettingError(
                f"Cannot load the transformer {name!r}. Give its folder, or its name on Hugging "
                "Face, such as google-bert/bert-base-uncased; the first use downloads it. "
                f"({reason})"
            ) from error
        if not getattr(self._tokenizer, "is_fast", False) or model.main_input_name != "input_ids":
            raise SettingError(f"{name} is no text encoder with a fast tokenizer. Choose another.")
        positions = getattr(model.config, "max_position_embeddings", None) or 10**6
        self._most = min(MOST_SUBWORDS, self._tokenizer.model_max_length, max(positions - 2, 8))
        model = model.get_encoder() if model.config.is_encoder_decoder else model
        device = torch.accelerator.current_accelerator(check_available=True) or "cpu"
        self._torch, self._model = torch, model.float().to(device).eval()

    def read(self, lines: list[Line], task: progress.Task) -> Floats:
        encoded = self._tokenizer(
            ["".join(line) for line in lines],
            return_offsets_mapping=True,
            return_special_tokens_mask=True,
            split_special_tokens=True,  # "[SEP]" in a user's text is text
            verbose=False,
        )
        parts = (encoded[key] for key in ("input_ids", "offset_mapping", "special_tokens_mask"))
        cut = [around_target(*each, most=self._most) for each in zip(lines, *parts, strict=True)]
        # Longest first, so that a batch wastes little on padding.
        order = sorted(range(len(cut)), key=lambda line: -len(cut[line].ids))
        found, start = [], 0
        while start < len(order):
            size = max(1, _SUBWORDS_A_BATCH // len(cut[order[start]].ids))
            found.append(self._pooled([cut[line] for line in order[start : start + size]]))
            start += size
            task.advance(len(found[-1]))
        return np.vstack(found)[np.argsort(order)]

    def _pooled(self, batch: list[Pieces]) -> Floats:
        torch, shape = self._torch, (len(batch), len(batch[0].ids))
        ids = np.full(shape, self._tokenizer.pad_token_id or 0)
        present, shares = np.zeros(shape, np.int64), np.zeros(shape, np.float32)
        for row, (subwords, (start, stop)) in enumerate(batch):
            ids[row, : len(subwords)], present[row, : len(subwords)] = subwords, 1
            shares[row, start:stop] = 1 / (stop - start)
        tensors = [torch.from_numpy(part).to(self._model.device) for part in (ids, present, shares)]
        with torch.inference_mode():
            states = self._model(
                input_ids=tensors[0], attention_mask=tensors[1], output_hidden_states=True
            ).hidden_states
            layers = torch.stack(states[1:][-LAYERS:]).mean(dim=0)
            return torch.einsum("bt,btd->bd", tensors[2], layers).cpu().numpy()
