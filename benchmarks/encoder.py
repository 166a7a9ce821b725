"""The trained sense model beside `transformers` on PyTorch, with the same base and lines.

python benchmarks/encoder.py [LINES]
"""

import shutil
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl
from harness import DATA, build_demo, heading, row, seconds, whole_study

import firth
from firth.encoders import sense_encoders
from firth.encoders.running import RunningModel
from firth.encoders.sense_encoders import Line, SenseEncoder, encoder_for
from firth.encoders.weights import Weights

SETS = {"en": "semeval2013", "ru": "russe-bts-rnc"}
WORDS = ("power", "order", "state")
FIRST_VECTOR = """
import sys, time
import numpy, psutil
start = time.perf_counter()
from firth.encoders.sense_encoders import encoder_for
encoder_for(sys.argv[1]).read([("a ", "bank", "")])
print(f"{time.perf_counter() - start:.2f} s, {psutil.Process().memory_info().rss / 1e6:.0f} MB")
"""


def real_lines(name: str, count: int, reach: int) -> list[Line]:
    path = DATA / "senses" / f"{name}.tsv"
    table = pl.read_csv(path, separator="\t", quote_char=None, infer_schema=False).fill_null("")
    rows = table.select("left", "target", "right").sample(count, seed=0).rows()
    return [
        (" ".join([*left.split()[-reach:], ""]), target, " ".join(["", *right.split()[:reach]]))
        for left, target, right in rows
    ]


def pytorch_seconds(folder: Path, layers: int, lines: list[Line]) -> dict[str, float]:
    import torch
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    model = transformers.AutoModel.from_pretrained(folder, num_hidden_layers=layers).eval()
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_file=str(folder / "tokenizer.json"))
    tokenizer.pad_token = tokenizer.convert_ids_to_tokens(model.config.pad_token_id)

    @torch.inference_mode()
    def read(texts: list[str]) -> None:
        for start in range(0, len(texts), 32):
            model(**tokenizer(texts[start : start + 32], padding=True, return_tensors="pt"))

    texts = ["".join(line) for line in lines]
    by_length = sorted(texts, key=lambda text: len(tokenizer.tokenize(text)))
    read(texts[:4])
    return {
        "as they come": seconds(lambda: read(texts)),
        "sorted by length": seconds(lambda: read(by_length)),
    }


def report(language: str, encoder: SenseEncoder, count: int) -> None:
    heading(f"{encoder.base}, {count} lines with {encoder.reach} words a side")
    encoder.download.fetch()
    folder, lines = encoder.download.folder, real_lines(SETS[language], count, encoder.reach)
    adapter = Path(sense_encoders.__file__).parent / "adapters" / f"{encoder.name}.safetensors"
    encoder.read(lines[:4])
    found = []
    ours = seconds(lambda: found.append(encoder.read(lines)))
    row("Firth", f"{ours:.2f} s")
    for order, taken in pytorch_seconds(folder, Weights(folder, adapter).layers, lines).items():
        row(f"PyTorch, 32 lines at a time, {order}", f"{taken:.2f} s", f"{taken / ours:.1f}x ours")

    with tempfile.TemporaryDirectory() as scratch:
        for file in encoder.download.files:
            shutil.copy(folder / file.name, scratch)
        model = RunningModel(Path(scratch), adapter, "exact", exact=True)
        row("Firth's graph in float32", f"{seconds(lambda: found.append(model.read(lines))):.2f} s")
    rounded, exact = found
    cosines, moves = (rounded * exact).sum(axis=1), np.abs(rounded @ rounded.T - exact @ exact.T)
    row("cosine with float32: mean, worst", f"{cosines.mean():.4f}, {cosines.min():.4f}", "0.99")
    row("change in pairwise distances: mean, worst", f"{moves.mean():.4f}, {moves.max():.4f}")

    words = sorted({word for left, _, _ in lines for word in left.split()})[:1000]
    alone = seconds(lambda: encoder.read([("", word, "") for word in words]))
    row(f"{len(words)} words alone", f"{alone:.2f} s")
    cold = subprocess.check_output([sys.executable, "-c", FIRST_VECTOR, language], text=True)
    row("first vector in a new process", cold.strip())


def new_words(corpus: firth.Corpus) -> None:
    heading("A new word of the demo, 300 tokens: medians")
    whole_study(corpus, "time")
    firth.study(corpus, "time").cloud()
    found: dict[str, list[float]] = {}
    for seed, word in enumerate(WORDS):
        study = firth.study(corpus, word, seed=seed)
        steps = {
            "a study by counts alone": partial(whole_study, corpus, word),
            "the first picture": partial(study.cloud, "patterns"),
            "then its senses": study.cloud,
        }
        for name, step in steps.items():
            found.setdefault(name, []).append(seconds(step))
    counted = np.median(found["a study by counts alone"])
    for name, times in found.items():
        row(name, f"{np.median(times):.2f} s", f"{np.median(times) / counted:.1f}x the study")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        new_words(build_demo(Path(temporary)))
    for code in SETS:
        report(code, encoder_for(code), int(sys.argv[1]) if sys.argv[1:] else 300)
