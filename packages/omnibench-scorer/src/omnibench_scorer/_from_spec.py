"""The spec's names that this package passes on."""

from omnibench_spec import InputError, Pair

__all__ = ["InputError", "Pair"]
