"""Importers: each lists the clips or prompts of one layout of users' data, and decodes no audio."""

from .layouts import list_entries
from .librispeech import librispeech_clips

__all__ = ["librispeech_clips", "list_entries"]
