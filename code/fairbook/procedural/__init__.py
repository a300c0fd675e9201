"""Procedural fairness: does a model give like people like reasons?

Counterfactual explanation consistency (CEC) is Popoola and Sheppard's idea. The formulas here are this
book's formulation of it, and may differ from theirs.
"""

import lazy_loader

# Each name of __init__.pyi is imported when it is first used.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
