"""Names for array shapes. They document; NumPy's types do not check a shape."""

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Vector2 = Array
Vector3 = Array
Rotation = Array  # 3 x 3
Flags = NDArray[np.bool_]
Indices = NDArray[np.int64]

GRAVITY = 9.81  # m/s²
