"""Tokens whose senses are known: public sense labels, words with one sense, and pseudo-words.

A pseudo-word merges several words under one name, and the word that stood there is its sense.
Each of these imitates a real ambiguous word, with the natural frequencies of its parts.
"""

import polars as pl
from harness import DATA

import firth

ENGLISH = {
    "plant": ("factory", "shrub"),
    "bank": ("shore", "lender"),
    "organ": ("liver", "piano", "newspaper"),
    "board": ("committee", "timber"),
    "pitch": ("tone", "stadium", "slope", "tar"),
    "fire": ("dismiss", "ignite"),
    "run": ("operate", "flee", "extend"),
    "draw": ("attract", "depict", "pull"),
    "admit": ("confess", "enroll"),
    "bright": ("intelligent", "vivid"),
    "poor": ("impoverished", "inadequate"),
    "fair": ("reasonable", "pale", "honest"),
}
ENGLISH_DEMO = {
    "treaty+debt": ("treaty", "debt"),
    "vessel+school+tax": ("vessel", "school", "tax"),
    "protect+spend": ("protect", "spend"),
    "foreign+necessary": ("foreign", "necessary"),
}
SPANISH = {
    "agua+noche": ("agua", "noche"),
    "mano+sol": ("mano", "sol"),
    "ojo+voz+camino": ("ojo", "voz", "camino"),
    "oír+pasar": ("oír", "pasar"),
    "blanco+viejo": ("blanco", "viejo"),
}
# Drawn by lot from each corpus's frequent content words with one sense in WordNet, adverbs and
# names aside. None of them chose a setting.
ONE_SENSE = {
    "demo": """
        achieve additional beneficial bipartisan considerable deserve enable fiscal insurrection
        knowledge naval postal propriety punishment respective sufficient tribunal unemployment
        urgent usefulness
    """,
    "large": """
        anniversary arbitrary architect atmospheric autumn biography calcium campus detect excellent
        geometry mainstream obvious peninsula prince professor prototype subset tourist valley
    """,
}
LAYER = "merged"
WIDTH = 40


def labelled_lines(name: str) -> pl.DataFrame:
    path = DATA / "senses" / f"{name}.tsv"
    return pl.read_csv(path, separator="\t", quote_char=None, infer_schema=False).fill_null("")


def labelled_word(word: str) -> pl.DataFrame:
    return labelled_lines(f"senseval-{word}").select("left", "target", "right", "sense")


def pseudo_words(
    corpus: firth.Corpus, merges: dict[str, tuple[str, ...]]
) -> dict[str, pl.DataFrame]:
    """Return each pseudo-word's lines, to be studied on the layer LAYER, which this makes.

    Nothing may give a sense away. On that layer the words are one throughout the corpus, so no
    count knows which stood where; and no two lines overlap.
    """
    place = pl.col("id").str.extract(r"#(\d+)$").cast(pl.Int64)
    apart = place.diff().over("document").fill_null(10**9) > 2 * WIDTH
    spelling, tables = {}, {}
    for name, words in merges.items():
        merged = "xq" + name.replace("+", "")
        lines = pl.concat(
            firth.concordance(corpus, word, width=WIDTH).with_columns(sense=pl.lit(word))
            for word in words
        )
        spelling |= dict.fromkeys(lines["target"].str.to_lowercase(), merged)
        lines = lines.sort("document", place).filter(apart)
        tables[name] = lines.select("left", pl.lit(merged).alias("target"), "right", "sense")
    firth.add_layer(corpus, LAYER, spelling=spelling)
    return tables
