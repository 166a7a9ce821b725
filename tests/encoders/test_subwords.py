"""A Unigram tokenizer that indexes only the pieces in use, beside the whole one."""

import numpy as np
import pytest
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors

from firth.encoders.subwords import Splitter, write_vocabulary

MARKERS = ["<s>", "<pad>", "</s>", "<unk>"]


@pytest.fixture(scope="module")
def both(tmp_path_factory):
    draw = np.random.default_rng(0)
    longer = {"".join(draw.choice(list("fis银行"), draw.integers(2, 6))) for _ in range(400)}
    pieces = sorted({*"▁fis银</>", *longer, *(f"▁{piece}" for piece in longer)})
    scored = [(marker, 0.0) for marker in MARKERS] + [(p, -draw.uniform(3, 12)) for p in pieces]
    whole = Tokenizer(models.Unigram(scored, unk_id=3))
    whole.add_special_tokens(MARKERS)
    whole.normalizer = normalizers.NFKC()
    whole.pre_tokenizer = pre_tokenizers.Metaspace()
    whole.post_processor = processors.BertProcessing(("</s>", 2), ("<s>", 0))
    folder = tmp_path_factory.mktemp("unigram")
    whole.save(str(folder / "tokenizer.json"))
    write_vocabulary(folder / "tokenizer.json", folder / "pieces.npz")
    return whole, Splitter(folder / "pieces.npz")


def test_lines_are_cut_as_by_the_whole_vocabulary(both):
    whole, splitter = both
    draw = np.random.default_rng(1)
    for _ in range(100):
        text = "".join(draw.choice(list("fisﬁ银行☃ "), 30))
        assert splitter.split([(text, "s", "")])[0].ids == whole.encode(f"{text}s").ids


def test_markers_and_broken_characters_in_a_text_are_text(both):
    whole, splitter = both
    [(ids, target)] = splitter.split([("</s> \ud800 ", "s", "")])
    pieces = [whole.id_to_token(number) for number in ids]
    assert pieces == ["<s>", "▁", "<", "/", "s", ">", "▁", "<unk>", "▁", "s", "</s>"]
    assert pieces[slice(*target)] == ["s"]
