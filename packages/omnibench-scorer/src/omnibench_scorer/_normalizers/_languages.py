"""Language tags, reduced to the code that selects rules."""

# Three-letter codes of the languages that have rules of their own.
_ALIASES = (
    "en eng, zh zho chi cmn wuu nan hak gan hsn lzh, ja jpn, th tha, lo lao, my mya bur, km khm, bo bod tib, "
    "dz dzo, tr tur, az aze azj, fa fas per pes prs, ur urd, ro ron rum, fr fra fre, de deu ger, es spa, "
    "it ita, pt por, ca cat, oc oci, nl nld dut, ru rus, uk ukr, pl pol, cs ces cze, sv swe, da dan, no nor nb nob nn nno, "
    "fi fin, el ell gre, hu hun, id ind, vi vie, ar acm aeb afb ajp apc apd arq ars ary arz"
)
_CODES = {alias: code for code, *aliases in map(str.split, _ALIASES.split(",")) for alias in aliases}


def word_set(words: str) -> frozenset[str]:
    """The words of a list that is written as running text."""
    return frozenset(words.split())


UNSPACED_LANGUAGES = word_set("zh yue ja th lo my km bo dz ii shn mnw ksw tdd khb nod tts ryu")


def primary_language(tag: str) -> str:
    """`en` for `en`, `EN-us`, `en_US` and `eng`."""
    primary = tag.strip().lower().replace("_", "-").partition("-")[0]
    return _CODES.get(primary, primary)
