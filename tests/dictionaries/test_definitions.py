import polars as pl
import pytest

from firth.dictionaries import DictionarySense, open_dictionary
from firth.dictionaries.headings import HEADINGS
from firth.errors import FirthError

PLAIN = """headword,sense,part of speech,definition,example,synonyms
bank,money,n.,a firm that lends,She robbed a bank.,"lender; savings bank"
bank,money,n.,a firm that lends,Banks fail.,
bank,river,noun,a river's edge,NA,
bank,tilt,intransitive verb,to tilt,,
Café,,,a small restaurant,,
take off,,phrasal verb,to leave the ground,,
"""
BANK = [
    DictionarySense(
        "money",
        "NOUN",
        "a firm that lends",
        ("lender", "savings bank"),
        ("She robbed a bank.", "Banks fail."),
    ),
    DictionarySense("river", "NOUN", "a river's edge", (), ()),
    DictionarySense("tilt", "VERB", "to tilt", (), ()),
]


@pytest.fixture
def opened(tmp_path):
    def open_text(text, language="en"):
        (tmp_path / "mine.csv").write_text(text, encoding="utf-8")
        return open_dictionary(tmp_path / "mine.csv", language)

    return open_text


def test_senses_come_in_the_tables_order_and_by_word_class(opened):
    dictionary = opened(PLAIN)
    assert dictionary.senses("bank") == dictionary.senses("bank", "CONTENT") == BANK
    assert dictionary.senses("bank", "VERB") == BANK[2:]
    assert dictionary.senses("bank", "PROPN") == BANK[:2]
    assert len(dictionary.senses("café", "VERB")) == 1  # the table does not say
    assert dictionary.senses("ban") == dictionary.senses("") == []
    assert "mine.csv" in dictionary.credit


@pytest.mark.parametrize("typed", ["café", "CAFE\u0301", "Take_off", " take\xa0 off", "ｃａｆé"])
def test_a_lemma_is_found_however_it_is_typed(opened, typed):
    assert [sense.id for sense in opened(PLAIN).senses(typed)] == ["1"]


def test_a_stored_table_and_a_workbook_are_the_same_dictionary(opened, tmp_path):
    dictionary = opened(PLAIN)
    dictionary.table.write_parquet(tmp_path / "stored.parquet")
    pl.read_csv(PLAIN.encode()).write_excel(tmp_path / "book.xlsx")
    for source in (pl.read_parquet(tmp_path / "stored.parquet"), str(tmp_path / "book.xlsx")):
        again = open_dictionary(source, "en", name=dictionary.name)
        assert (again.digest, again.credit) == (dictionary.digest, dictionary.credit)
        assert again.senses("bank") == BANK
    assert opened(PLAIN.replace("lends", "borrows")).digest != dictionary.digest


def test_a_table_laid_out_for_reading(opened):
    dictionary = opened(
        """Mi diccionario
Lema;Categoría;Acepción;Definición (español);Ejemplo 1;Ejemplo 2
banco¹;m.;;;;
;;1;asiento largo;un banco de piedra;el banco del parque
;;2;conjunto de peces;;un banco de atunes
banco²;;1;empresa de crédito;;
""",
        "es",
    )
    assert [(s.id, s.pos, s.definition, s.examples) for s in dictionary.senses("banco")] == [
        ("1", "NOUN", "asiento largo", ("un banco de piedra", "el banco del parque")),
        ("2", "NOUN", "conjunto de peces", ("un banco de atunes",)),
        ("1 (2)", None, "empresa de crédito", ()),
    ]


def test_every_heading_of_a_definition_serves():
    for heading in HEADINGS["definition"]:
        table = pl.DataFrame({"Word": ["NA"], heading.upper(): ["unknown"]})
        assert open_dictionary(table, "en").senses("na") == [("1", None, "unknown", (), ())]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("word,count\nbank,3", "no column for the definition; it has word, count"),
        ("bank,an edge\nbat,a club", "no column for the headword or the definition"),
        ("bank,It lends money.\nbat,It flies.", "no table of definitions"),
        ("word,sense\nbank,1", "no words in its column sense"),
        ("word,meaning 1,meaning 2\nbank,edge,firm", "several columns for the definition"),
        ("word,definition\n,an edge", "no headword for its first definition"),
        ("word,definition\n", "a row for each sense"),
    ],
)
def test_a_table_that_cannot_be_told_is_refused(opened, text, said):
    with pytest.raises(FirthError, match=said):
        opened(text)


def test_what_is_no_table_is_refused(tmp_path):
    for source, said in [
        (tmp_path / "gone.csv", "gone.csv"),
        ({"bank": "an edge"}, "not a dict"),
        (pl.DataFrame({"word": ["bank"], "gloss": [["edge"]]}), "must hold text"),
    ]:
        with pytest.raises(FirthError, match=said):
            open_dictionary(source, "en")
