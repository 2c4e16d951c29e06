from pathlib import Path

import davsim
import pytest

SOURCE = Path(__file__).with_name("planted.asc")


@pytest.fixture(scope="session")
def kernels():
    """With the vendor's Ascend C if DAVSIM_ASCEND_C names it."""
    return davsim.compile(SOURCE, flags="-O0")
