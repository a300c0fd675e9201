import os
from pathlib import Path

import pytest
from hypothesis import settings

from fairbook import language

# Each core has a worker of its own. numpy reads these when it is first imported.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")

settings.register_profile("quick", derandomize=True, database=None, deadline=None, max_examples=40)
settings.load_profile("quick")


def pytest_xdist_auto_num_workers(config):
    """None for a single file, which would be over before they had started."""
    if len(config.args) == 1 and not Path(config.args[0]).is_dir():
        return 0
    import joblib

    return joblib.cpu_count()  # unlike xdist's own count, it respects a container's limit


@pytest.fixture(autouse=True)
def english():
    yield
    language.activate("en", {})
