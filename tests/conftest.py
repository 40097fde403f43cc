import gc
import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=20)
settings.load_profile("seeded")


def pytest_collection_finish():
    """Libraries and collected tests stay to the end, so the garbage collector need not go over them."""
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.fixture(scope="session")
def reference():
    """The folder of outside data with known answers."""
    folder = os.environ.get("WRSN_REFERENCE_DATA")
    if not folder:
        pytest.skip("WRSN_REFERENCE_DATA is not set")
    return Path(folder)
