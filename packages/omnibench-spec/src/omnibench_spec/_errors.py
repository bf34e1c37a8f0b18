"""The errors that are meant for users' eyes."""


class InputError(ValueError):
    """Bad usage or input. The message names the file or item, the cause and the fix."""


class NewerVersionError(InputError):
    """A document follows a later version of the spec than this release knows."""


def name_some(names: list[str], most: int = 10) -> str:
    """The first few of `names`, quoted, for a message."""
    listed = ", ".join(repr(name[:80]) for name in names[:most])
    return listed if len(names) <= most else f"{listed} and {len(names) - most:,} more"
