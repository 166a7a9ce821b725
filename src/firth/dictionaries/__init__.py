"""The senses that a dictionary gives a word: from WordNet, or from the user's own table."""

from firth.dictionaries.dictionary import Dictionary, DictionarySense
from firth.dictionaries.opening import DictionarySource, open_dictionary

__all__ = ["Dictionary", "DictionarySense", "DictionarySource", "open_dictionary"]
