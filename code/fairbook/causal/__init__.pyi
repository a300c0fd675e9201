from ._effects import contributions
from ._estimator import Decomposition, decompose
from ._model import StructuralModel
from ._paths import Paths, structural_criteria
from ._sensitivity import Sensitivity, sensitivity

__all__ = [
    "Decomposition",
    "Paths",
    "Sensitivity",
    "StructuralModel",
    "contributions",
    "decompose",
    "sensitivity",
    "structural_criteria",
]
