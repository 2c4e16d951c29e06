"""Names for annotations."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any, Union

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    Array = NDArray[Any]
    Bytes = NDArray[np.uint8]  # in one dimension
else:
    Array = Bytes = Any  # numpy.typing is newer than some of the numpys that we run on

StrPath = Union[str, "os.PathLike[str]"]
