"""omnibench's datasets: the task table, `prepare`, the read-aloud set, and readers of users' files."""

import lazy_loader

__version__ = "0.2.0"

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
