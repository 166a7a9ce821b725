"""Small inputs whose right results are known because they were planted."""

import json
import random
from pathlib import Path

TOPICS = {
    "river": "river water fish boat mud reed stream willow shore flood otter current",
    "money": "money loan credit deposit cash debt vault mortgage coin teller cheque profit",
    "flight": "pilot wing plane altitude rudder cockpit engine runway glider turn roll cloud",
}
FILLERS = ["the", "a", "of", "and", "in", "with", "to", "by"]


def sentence(chance, topic, target):
    words = TOPICS[topic].split()
    parts = [chance.choice(words if place % 3 else FILLERS) for place in range(14)]
    if target:
        parts[chance.randrange(4, 10)] = target
    return " ".join(parts).capitalize() + "."


def bank_documents(count=60, seed=1):
    """Each document has one topic, and "bank" or "banks" in four of its twelve sentences."""
    chance, documents = random.Random(seed), []
    for number in range(count):
        topic = list(TOPICS)[number % 3]
        targets = ["bank", None, None, "banks", None, None, "bank", None, None, "bank", None, None]
        text = " ".join(sentence(chance, topic, target) for target in targets)
        documents.append({"id": f"d{number}", "year": 1900 + number, "topic": topic, "text": text})
    return documents


def write_jsonl(path, documents):
    path.write_text("\n".join(json.dumps(document) for document in documents), encoding="utf-8")
    return path


def conllu(*sentences):
    """Write CoNLL-U from rows of `id form lemma tag head relation misc`, with | between rows."""
    blocks = []
    for rows in sentences:
        lines = []
        for row in rows.split("|"):
            if row.strip().startswith("# "):
                lines.append(row.strip())
                continue
            number, form, lemma, tag, head, relation, misc = (row.split() + ["_"] * 5)[:7]
            lines.append("\t".join([number, form, lemma, tag, "_", "_", head, relation, "_", misc]))
        blocks.append("\n".join(lines) + "\n\n")
    return "".join(blocks)


def forms(corpus):
    return [form for name in corpus.documents["id"] for form in corpus.tokens(name)["form"]]


def counts(corpus, layer="norm"):
    import firth

    return dict(firth.frequencies(corpus, layer=layer).iter_rows())


def spacy_model(name):
    """`make test` installs the models, in .venv/models or as packages."""
    found = list((Path(__file__).parents[1] / ".venv" / "models").rglob(f"{name}-*/config.cfg"))
    return str(found[0].parent) if found else name
