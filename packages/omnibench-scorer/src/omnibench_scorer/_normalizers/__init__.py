from ._english import is_number_word
from ._folding import APOSTROPHES
from ._languages import primary_language
from ._memo import Memo
from ._normalizer import Normalizer
from ._phrases import Occurrence
from ._plain import exact_words
from ._respacing import word_editops
from ._table import NORMALIZERS, make_normalizer
from ._tags import drop_tags
from ._tokenized import Tokenized
from ._unicode import is_invisible, is_unspaced

__all__ = [
    "APOSTROPHES",
    "NORMALIZERS",
    "Memo",
    "Normalizer",
    "Occurrence",
    "Tokenized",
    "drop_tags",
    "exact_words",
    "is_invisible",
    "is_number_word",
    "is_unspaced",
    "make_normalizer",
    "primary_language",
    "word_editops",
]
