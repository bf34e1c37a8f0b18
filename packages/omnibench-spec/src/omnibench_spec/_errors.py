"""The one error that is meant for users' eyes."""


class InputError(ValueError):
    """Bad usage or input. The message names the file or item, the cause and the fix."""
