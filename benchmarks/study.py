"""A whole study of one word, beside one scikit-learn t-SNE of 300 points.

The QLVL chain took 118 s on a machine where that t-SNE took 0.85 s, so a study that takes r
times the t-SNE is 139 / r times as fast as the chain. No word is studied twice.
"""

import statistics
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from harness import build_demo, build_large, heading, row, seconds, whole_study
from sklearn.manifold import TSNE

import firth

WORDS = ("power", "right", "union", "capital", "party", "free", "order", "serve", "present")
CHAIN_IN_TSNES = 118 / 0.85


def main(folder: Path) -> None:
    corpora = {"demo": build_demo(folder), "large": build_large(folder)}
    points = np.random.default_rng(0).normal(size=(300, 50))
    peer = partial(TSNE(init="random", random_state=0).fit_transform, points)
    peer()
    for corpus in corpora.values():
        whole_study(corpus, "time")  # compiles, and counts co-occurrences

    times = {name: [] for name in ("peer", *corpora)}
    for word in WORDS:
        times["peer"].append(seconds(peer))
        for name, corpus in corpora.items():
            times[name].append(seconds(partial(whole_study, corpus, word)))
    tsne, demo, large = (statistics.median(values) for values in times.values())
    reopened = seconds(lambda: whole_study(firth.load(corpora["large"].path), WORDS[0]))

    heading(f"Study of a word: 144 models x 300 tokens, median of {len(WORDS)} words")
    row("scikit-learn t-SNE", f"{tsne:.2f} s")
    row("Firth, demo corpus", f"{demo:.2f} s")
    row("  in t-SNEs", f"{demo / tsne:.2f}", "required 2.8, goal 1.16")
    row(
        "  speed against the QLVL chain, derived",
        f"{CHAIN_IN_TSNES * tsne / demo:.0f}x",
        "50x, 120x",
    )
    row("Firth, large corpus", f"{large:.2f} s")
    row("  against the demo corpus", f"{large / demo:.2f}", "required 2")
    row("Reopening a stored study", f"{reopened:.2f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
