"""Words that remember the punctuation after them. Each equals the plain word, and is counted as it."""


class Dotted(str):
    """Digits with a period that may make them an ordinal or a time: `3.`, `14.30`."""


class Suffixed(str):
    """Digits with letters attached, which may make them an ordinal: `2e`, `1.º`, `5-й`."""


class Paused(str):
    """A word before punctuation, where a spoken number ends: `fünf, zehn` is not 15."""
