"""The library of a textbook on algorithmic fairness."""

import lazy_loader

__version__ = "0.1.0"

# Each name of __init__.pyi is imported when it is first used.
__getattr__, __dir__, _ = lazy_loader.attach_stub(__name__, __file__)
__all__ = ["audit", "decompose"]
