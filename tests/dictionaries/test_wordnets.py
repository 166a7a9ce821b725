"""A made-up wordnet in the real ones' formats, which `firth download` fetches from a folder."""

import hashlib
import json
import zipfile
from dataclasses import replace

import pytest

import firth
from firth.dictionaries import open_dictionary, wordnets
from firth.errors import DownloadError, SettingError
from firth.origins.references import cited_in
from firth.system.downloads import RemoteFile

LICENCE = "  1 Some terms of use.  \n"
MANY = [f"w{number}" for number in range(15)]
ENGLISH = {
    "data.noun": f"""00000010 14 n 03 Bank 0 money_house 0 bank 1 001 @ 00000020 n 0000 | \
a firm; it lends; "banks fail"; "rob it"  \n\
00000020 17 n 10 bank 0 {" 0 ".join(MANY)} 0 000 | an edge (as in "river bank")  \n""",
    "index.noun": "bank n 2 1 @ 2 1 00000020 00000010  \nmoney_house n 1 0 1 0 00000010  \n",
    "data.verb": '00000010 38 v 01 bank 0 000 01 + 01 00 | tilt, "planes bank"  \n',
    "index.verb": "bank v 1 0 1 0 00000010  \n",
    "data.adj": "00000010 00 s 02 steep 0 sheer(p) 0 000 | hard to climb  \n",
    "index.adj": "steep a 1 0 1 0 00000010  \n",
    "data.adv": "",
    "index.adv": "",
}
OTHERS = {
    "mcr/wn-data-spa.tab": """# Red  Léxica\tspa\thttp://example.org\tCC BY 3.0
00000010-n\tlemma\tbanco
00000010-n\tlemma\tcaja
00000010-n\tlemma\tGAP!
00000010-n\tspa:def\t0\tempresa que presta
00000010-n\tspa:exe\t0\tel banco quebró
00000020-n\tlemma\tbanco
00000020-n\teng:def\t0\tanother wording
00000010-s\tlemma\tempinado
""",
    "cow/wn-data-cmn.tab": "# 词网\tcmn\n00000010-a\tcmn:lemma\t陡峭+的\n",
    "heb/wn-data-heb.tab": "# Hebrew\theb\n00000010-n\theb:lemma\t!בַּנְק\n",
}


@pytest.fixture
def home(tmp_path, monkeypatch):
    """The folder that stands for the wordnets' home."""
    (folder := tmp_path / "home").mkdir()
    files = []
    for name, texts, top in (("wordnet", ENGLISH, LICENCE), ("omw-1.4", OTHERS, "")):
        with zipfile.ZipFile(path := folder / f"{name}.zip", "w") as archive:
            for member, text in texts.items():
                archive.writestr(f"{name}/{member}", top + text)
        digest = hashlib.sha256(path.read_bytes()).hexdigest()
        files.append(RemoteFile(path.name, path.as_uri(), digest, path.stat().st_size))
    monkeypatch.setattr(wordnets, "ENGLISH", replace(wordnets.ENGLISH, files=tuple(files[:1])))
    monkeypatch.setattr(wordnets, "MULTILINGUAL", replace(wordnets.MULTILINGUAL, files=(*files,)))
    monkeypatch.setenv("FIRTH_DOWNLOADS", str(tmp_path / "down[loads]"))
    monkeypatch.delenv("FIRTH_OFFLINE")
    monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
    return folder


def test_english_senses_follow_the_index(home):
    assert open_dictionary("auto", "en") is None
    for source in ("wordnet", "auto"):  # as it is made, and as it was stored
        dictionary = open_dictionary(source, "en")
        assert dictionary.senses("BANK") == [
            ("00000020-n", "NOUN", 'an edge (as in "river bank")', tuple(MANY), ()),
            ("00000010-n", "NOUN", "a firm; it lends", ("money house",), ("banks fail", "rob it")),
            ("00000010-v", "VERB", "tilt", (), ("planes bank",)),
        ]  # fmt: skip
        assert [sense.id for sense in dictionary.senses("money house", "NOUN")] == ["00000010-n"]
        assert dictionary.senses("steep", "ADJ")[0].synonyms == ("sheer",)
        assert len(cited_in(dictionary.credit)) == 1


def test_other_languages_borrow_the_definitions_that_they_lack(home):
    spanish = open_dictionary("wordnet", "es")
    assert spanish.senses("banco") == [
        ("00000010-n", "NOUN", "empresa que presta", ("caja",), ("el banco quebró",)),
        ("00000020-n", "NOUN", 'an edge (as in "river bank")', (), ()),
    ]
    assert spanish.senses("empinado")[0].definition == "hard to climb"
    assert (spanish.name, len(cited_in(spanish.credit))) == ("Red Léxica", 2)
    chinese = open_dictionary("auto", "zh")
    assert chinese.senses("陡峭")[0].pos == "ADJ"
    assert chinese.digest != spanish.digest
    assert open_dictionary("auto", "he").senses("בנק")[0].id == "00000010-n"


def test_a_language_may_have_no_wordnet(home):
    assert open_dictionary("auto", "ko") is None
    with pytest.raises(SettingError, match="table of definitions"):
        open_dictionary("wordnet", "ko")


def test_a_damaged_table_is_made_again_and_a_damaged_archive_is_told(home):
    firth.download("dictionary")
    (table,) = wordnets.ENGLISH.folder.glob("*.parquet")
    table.write_bytes(table.read_bytes()[:100])
    assert len(open_dictionary("auto", "en").senses("bank")) == 3
    table.unlink()
    (table.parent / "wordnet.zip").write_bytes(bytes(wordnets.ENGLISH.size))
    with pytest.raises(DownloadError, match="--remove"):
        open_dictionary("auto", "en")


def test_a_folder_carries_a_download_to_a_computer_with_no_network(home, run, monkeypatch):
    def present():
        status, printed, _ = run("download", "--format", "json")
        assert status == 0
        return [
            (row["kind"], row["languages"][:5]) for row in json.loads(printed) if row["present"]
        ]

    spanish = ("download", "dictionary", "--lang", "es-MX")
    assert present() == []
    assert run(*spanish, "--to", "stick")[0] == 0
    assert present() == [("dictionary", "ar bg")]
    monkeypatch.setenv("FIRTH_OFFLINE", "1")
    for folder in ("stick", home):  # the second was filled by hand
        assert run(*spanish, "--remove")[0] == 0
        assert present() == []
        assert run(*spanish)[0] == 2
        assert run(*spanish, "--from", folder)[0] == 0
        assert len(open_dictionary("auto", "es").senses("banco")) == 2


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("grammar", "senses, dictionary"),
        ("--remove", "Say which"),
        ("dictionary --lang ko", "no dictionary for the language 'ko'"),
        ("senses --lang xx", "no sense model for the language 'xx'"),
        ("dictionary --lang Spanish", "not a language code"),
        ("dictionary --remove --to stick", "one at a time"),
        ("senses --from nowhere", "Cannot copy"),
        ("dictionary --to home/wordnet.zip", "Cannot write"),
    ],
)
def test_a_mistake_gets_one_message(home, run, words, said):
    status, printed, message = run("download", *words.split())
    assert (status, printed) == (2, "")
    assert said in message
