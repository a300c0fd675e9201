from ._information import mutual_information
from ._policies import Policy, best_policy
from ._report import Report, audit, four_fifths
from ._scores import calibration, threshold_rates

__all__ = [
    "Policy",
    "Report",
    "audit",
    "best_policy",
    "calibration",
    "four_fifths",
    "mutual_information",
    "threshold_rates",
]
