"""Contractions, written out. `'s` and `'d` have several readings, which the next words decide."""

from .._languages import word_set

_ENDINGS = {"n't": "not", "'ll": "will", "'ve": "have", "'re": "are", "'m": "am"}
_STEMS_BEFORE_NOT = {"ca": "can", "wo": "will", "sha": "shall", "sha'": "shall"}
_MAX_ENDINGS = 3

# These own nothing, so their `'s` is a verb.
_PRONOUNS = word_set("it he she that there here what who where when why how everything nothing something")
_SUBJECTS = _PRONOUNS | word_set("i you we they")

_ADVERBS = word_set("not never already always just also ever only really actually certainly probably all now")
_AFTER_HAS = word_set(
    "been got gotten had become begun come happened arrived grown fallen risen seen taken eaten spoken"
)
_NEVER_OWNED = word_set("a an the not been got here there always never also")
_AFTER_HAS_GONE = word_set("to home out back away up down into through")
_OBJECTS = word_set("a an the me him us them it my your his our their")
_NAMING = word_set("called named considered deemed termed")
_PARTICIPLES = _AFTER_HAS | word_set(
    "better bought broken brought built caught chosen done drawn driven felt forgotten found given gone heard "
    "held kept known left lost made meant met paid said sat sent shown slept sold spent stolen stood taught "
    "thought thrown told understood won worn written"
)
_VERBS_IN_ED = word_set("need feed bleed breed exceed heed proceed speed succeed shed wed embed indeed")


def expand_contraction(word: str) -> list[str]:
    """`shouldn't've` as `should not have`. An `'s` or `'d` stays on its word."""
    said: list[str] = []
    for _ in range(_MAX_ENDINGS if "'" in word else 0):
        ending = word[-3:] if word[-3:] in _ENDINGS else word[-2:]
        stem = word.removesuffix(ending)
        if ending not in _ENDINGS or not stem or word == "ain't" or (ending == "'m" and stem != "i"):
            break
        said.insert(0, _ENDINGS[ending])
        word = _STEMS_BEFORE_NOT.get(stem, stem) if ending == "n't" else stem
    return [word, *said]


def read_s(word: str, before: str, after: list[str]) -> str:
    """`is` or `has` after a pronoun. After a noun only where it cannot be a possessive."""
    stem, following = word[:-2], after[0] if after else ""
    verb, object_, *_ = [*after[following in _ADVERBS :], "", ""]
    may_own = stem not in _PRONOUNS and following not in _NEVER_OWNED and verb not in _NEVER_OWNED
    if may_own and (verb, object_) != ("going", "to"):
        return word
    if verb in _AFTER_HAS or (
        object_ in _OBJECTS and _is_participle(verb) and verb not in (*_NAMING, "better")
    ):
        return f"{stem} has"
    return f"{stem} has" if verb == "gone" and object_ in _AFTER_HAS_GONE else f"{stem} is"


def read_d(word: str, before: str, after: list[str]) -> str:
    """`had` before a past participle, else `would`. Verse's `lov'd` is left alone."""
    stem = word[:-2]
    if stem not in _SUBJECTS:
        return f"{stem} had" if after[:1] == ["been"] else word
    if stem in ("how", "where", "why", "when"):
        return f"{stem} did"
    verb = next((following for following in after if following not in _ADVERBS), "")
    return f"{stem} had" if verb != "come" and _is_participle(verb) else f"{stem} would"


def _is_participle(word: str) -> bool:
    return word in _PARTICIPLES or (word.endswith("ed") and word not in _VERBS_IN_ED)
