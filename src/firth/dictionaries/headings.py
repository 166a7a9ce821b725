"""What dictionaries call their columns and their word classes, in several languages."""

from firth.language.word_classes import UNIVERSAL_TAGS


def _listed(text: str) -> tuple[str, ...]:
    return tuple(" ".join(item.split()) for item in text.split(","))


# The plainest heading comes first. A column goes to the first role that asks for it, so "sense"
# holds the definitions only where no other column does.
HEADINGS = {
    "headword": _listed(
        """headword, headwords, head word, lemma, lemmas, lexeme, lexeme form, lx, word, words,
        term, terms, entry, keyword, target, lema, palabra, entrada, término, trefwoord, woord,
        vedette, lemme, mot, entrée, terme, stichwort, wort, palavra, verbete, parola, voce, слово,
        лемма, 词目, 词条, 词语, 词, 詞目, 詞條, 詞語, 詞, 표제어, 단어, 見出し語"""
    ),
    "definition": _listed(
        """definition, definitions, sense definition, def, defn, definición, definitie, definição,
        definizione, определение, толкование, 释义, 釋義, 定义, 定義, 뜻풀이, 정의, 語義, meaning,
        meanings, significado, betekenis, omschrijving, signification, bedeutung, significato,
        значение, 词义, 詞義, 뜻, 의미, 意味, gloss, glosses, description, explanation, sense,
        acepción, sens, 义项, 義項"""
    ),
    "sense": _listed(
        """sense label, sense id, sense number, sense no, sense nr, sense name, sense key, sense,
        sn, acepción, sens, 义项, 義項, label, number, no, nr, num, nummer, número, id"""
    ),
    "pos": _listed(
        """pos, upos, part of speech, word class, pos tag, grammatical category, lexical category,
        grammatical info, ps, categoría gramatical, woordsoort, catégorie grammaticale, wortart,
        classe gramatical, часть речи, 词性, 词类, 詞性, 詞類, 품사, 品詞, category, categoría,
        class, tag"""
    ),
    "example": _listed(
        """example, examples, example sentence, example sentences, usage example, citation,
        quotation, xv, ejemplo, ejemplos, voorbeeld, voorbeelden, voorbeeldzin, exemple, exemples,
        beispiel, beispiele, exemplo, esempio, пример, 例句, 예문, 용례, 例文, sentence"""
    ),
    "synonyms": _listed(
        """synonyms, synonym, sinónimos, synoniemen, synonymes, synonyme, sinonimi, синонимы,
        同义词, 近义词, 同義詞, 유의어"""
    ),
}

_WORD_CLASSES = {
    "NOUN": """n nouns nn nns nm nf m f subst substantive sust sustantivo nombre nom substantif
        substantiv nomen substantivo sostantivo zn znw zelfstandig substantief сущ существительное
        名 名词 名詞 명사""",
    "VERB": """v verbs vb vt vi vtr tr intr verbo verbe ww werkwoord гл глагол 动 动词 動 動詞
        동사""",
    "ADJ": """a j jj adjective adjetivo adjectif adjektiv aggettivo agg bn bnw bijvoeglijk
        adjectief прил прилагательное 形 形容词 形容詞 형용사""",
    "ADV": "r rb adverb adverbio adverbe advérbio avverbio bw bijwoord наречие 副 副词 副詞 부사",
    "PROPN": "proper nnp",
    "ADP": "prep preposition postposition preposición préposition präposition vz voorzetsel",
    "PRON": "pronoun pronombre pronom pronomen vnw voornaamwoord",
    "CCONJ": "conj conjunction conjunción conjonction konjunktion voegwoord",
    "DET": "determiner art article",
    "INTJ": "interj interjection exclamation",
    "NUM": "numeral",
    "AUX": "auxiliary modal",
    "PART": "particle",
}
TAGS = {tag.lower(): tag for tag in UNIVERSAL_TAGS} | {
    name: tag for tag, names in _WORD_CLASSES.items() for name in names.split()
}
