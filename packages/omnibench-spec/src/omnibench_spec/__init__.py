from ._errors import InputError
from ._pair import Pair

__all__ = ["InputError", "Pair"]
