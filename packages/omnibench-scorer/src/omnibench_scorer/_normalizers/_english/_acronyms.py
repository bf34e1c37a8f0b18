"""Letters said one by one, joined into the acronym that they spell."""

from itertools import groupby

from .._languages import word_set

# Before the names of these letters the article would be `an`, so an `a` there is a letter.
_NAMED_WITH_A_VOWEL = "aefhilmnorsx"

_STARTING_WITH_A = word_set(
    "ab abb abc abcd abcs abi abm abn abs abv ac aca acc acdc ach acl aclu acm acp acs act acv ad ada adb adc "
    "add adhd adl adm adp adr ads adsl adt ag agi agm aj ak aka ap apa apb api apis apk apm apr aps apt "
    "apu aqi atc atf atm atms atp ats att au auc aum av avi avm avr avx awd aws az azt"
)
_PAIRS_ENDING_IN_A_OR_I = word_set(
    "ai ba ca da ea fa ha ka la ma na pa qa ra sa ta va wa ci di gi ji mi pi ri ui"
)

# An `a` or `I` beside one of these is more likely a word than one more letter.
_WHOLE_ACRONYMS = word_set(
    "us usa uk eu un tv pc am pm ok bbc cnn fbi cia ceo cfo dna gps phd nhs irs ibm usb nyc mri nasa nato nba nfl"
)


def is_letter(word: str) -> bool:
    """Whether the word is one Latin letter, perhaps with `'s`."""
    return "a" <= word[0] <= "z" and word[1:] in ("", "'s")


def join_letters(words: list[str]) -> list[str]:
    """The words with each row of letters joined, less the `a` and `I` that are words."""
    joined: list[str] = []
    position = 0
    for are_letters, same in groupby(words, is_letter):
        row = list(same)
        position += len(row)
        if are_letters and len(row) > 1:
            row = _spell(row, before_and=words[position : position + 2] == ["and", "t"])
        joined += row
    return joined


def _spell(letters: list[str], *, before_and: bool) -> list[str]:
    spelled = "".join(letters)
    bare = spelled.removesuffix("'s")
    if bare == "ai" or bare == "aaa" or (bare == "at" and before_and):
        return [spelled]
    if set(bare) <= {"a", "i"} or set(bare) == {"o"}:  # am I a, a stutter, or zeros
        return letters
    first, last = 0, len(letters)
    if letters[-1] in ("a", "i") and _ends_before_last(bare):
        last -= 1
        bare = bare[:-1]
    if letters[0] == "a" and _starts_with_article(bare):
        first = 1
    acronym = "".join(letters[first:last])
    return [*letters[:first], "okay" if acronym == "ok" else acronym, *letters[last:]]


def _ends_before_last(spelled: str) -> bool:
    if len(spelled) == 2:
        return spelled not in _PAIRS_ENDING_IN_A_OR_I
    return spelled[:-1] in _WHOLE_ACRONYMS and spelled not in ("usa", "ama", "pmi")


def _starts_with_article(spelled: str) -> bool:
    if len(spelled) < 2 or spelled in _STARTING_WITH_A:
        return False
    return spelled[1:] in _WHOLE_ACRONYMS or (len(spelled) <= 4 and spelled[1] not in _NAMED_WITH_A_VOWEL)
