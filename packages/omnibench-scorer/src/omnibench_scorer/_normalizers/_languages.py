"""Language tags, reduced to the code that selects rules."""

# Three-letter codes of the languages that have rules of their own.
_ALIASES = {
    "en": "eng",
    "zh": "zho chi cmn wuu nan hak gan hsn lzh",
    "ja": "jpn",
    "th": "tha",
    "lo": "lao",
    "my": "mya bur",
    "km": "khm",
    "bo": "bod tib",
    "dz": "dzo",
    "tr": "tur",
    "az": "aze azj",
    "de": "deu ger",
    "ru": "rus",
    "fa": "fas per pes prs",
    "ur": "urd",
    "ro": "ron rum",
}
_CODES = {alias: code for code, aliases in _ALIASES.items() for alias in aliases.split()}

UNSPACED_LANGUAGES = frozenset({"zh", "yue", "ja", "th", "lo", "my", "km", "bo", "dz"})


def primary_language(tag: str) -> str:
    """`en` for `en`, `EN-us`, `en_US` and `eng`."""
    primary = tag.strip().lower().replace("_", "-").partition("-")[0]
    return _CODES.get(primary, primary)
