"""How good and how fast is this model on this machine, and does that backend give the same output?

Nothing here prints or exits. Bad input raises `InputError`, and an optional `observer` is told of progress.
"""

import lazy_loader

__version__ = "0.2.0"

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
