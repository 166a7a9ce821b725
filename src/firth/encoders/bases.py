"""The public models that adapters are trained on, each at one revision."""

from firth.system.downloads import HUB, Download, RemoteFile

# From the model card of paraphrase-multilingual-MiniLM-L12-v2, with "no" for its "nb".
_MANY = """ar bg ca cs da de el es et fa fi fr gl gu he hi hr hu hy id it ja ka ko ku lt lv mk mn mr
ms my nb nl no pl pt ro ru sk sl sq sr sv th tr uk ur vi zh"""
MULTILINGUAL_LANGUAGES = frozenset(_MANY.split())

# A revision, and each file's SHA-256 and size.
_BASES = {
    "sentence-transformers/all-mpnet-base-v2": (
        "e8c3b32edf5434bc2275fc9bab85f82640a19130",
        {
            "config.json": (
                "d46a3e04ded82bba22528424480697d394eeda6a27484e08c5bb2bdf5906cfa0",
                571,
            ),
            "tokenizer.json": (
                "b8be2c30ba5dd723a6d5ee26d013da103d5408d92ddcb23747622f9e48f1d842",
                466_021,
            ),
            "model.safetensors": (
                "78c0197b6159d92658e319bc1d72e4c73a9a03dd03815e70e555c5ef05615658",
                437_971_872,
            ),
        },
    ),
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": (
        "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
        {
            "config.json": (
                "6300193cb75e01cf80c96decef7187dfb33094d97cc1490b7ead6ff134476e4e",
                645,
            ),
            "tokenizer.json": (
                "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8",
                9_081_518,
            ),
            "model.safetensors": (
                "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
                470_641_600,
            ),
        },
    ),
}


def download_of(base: str, encoder: str) -> Download:
    revision, files = _BASES[base]
    folder = f"{HUB}/{base}/resolve/{revision}"
    remote = (RemoteFile(file, f"{folder}/{file}", *facts) for file, facts in files.items())
    return Download(f"senses-{encoder}", f"the {encoder.title()} sense model", tuple(remote))
