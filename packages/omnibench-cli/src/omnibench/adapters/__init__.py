"""The ready hosts. Each imports its engine on first use, and declares its `model`, `backend` and `decode`."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
