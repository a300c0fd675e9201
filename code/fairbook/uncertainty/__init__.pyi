from ._planning import power, sample_size
from ._resampling import bootstrap
from ._shrinkage import shrink
from ._subgroups import holm, search_subgroups

__all__ = ["bootstrap", "holm", "power", "sample_size", "search_subgroups", "shrink"]
