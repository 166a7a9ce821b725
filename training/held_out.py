"""Words that training never labels, so that public tests of senses stay fair.

They are the lemmas of SemEval-2013 task 13, DWUG English, Senseval's line and interest, and
the bts-rnc training set of RUSSE'2018, in every part of speech.
"""

_LEMMAS = """
add appear ask become board book color common control dark date dismiss familiar family find force
help image important late life live lose meet new number paper part people poor power read serious
serve severe sight sound state strike strong suggest trace transfer wait warm way win window write

afternoon attack bag ball bar bit chairman chef circle contemplation donkey edge face fiction gas
graft grain head heel include land lane lass maxim multitude ounce pick pin plane player prop quilt
rag rally record relationship risk savage stab stroke thump tip tree twist word

line interest

балка вид винт горн губа жаба клетка крыло купюра курица лавка лайка лев лира мина мишень обед
оклад опушка полис пост поток проказа пропасть проспект пытка рысь среда хвост штамп
"""
HELD_OUT = frozenset(_LEMMAS.split())
