"""Two colour photographs that come with scikit-learn.

Used in lecture 14.
"""

import numpy as np
from numpy.typing import NDArray
from sklearn.datasets import load_sample_image

# The licence asks for credit wherever a photograph is shown.
CREDITS = {
    "china": "Photograph by danielbuechele on Flickr, CC BY 2.0",
    "flower": "Photograph by vultilion on Flickr, CC BY 2.0",
}


def load(name: str) -> NDArray[np.uint8]:
    """The photograph "china" or "flower", as uint8 RGB of shape (427, 640, 3)."""
    if name not in CREDITS:
        raise ValueError(f"name must be 'china' or 'flower', not {name!r}")
    return load_sample_image(f"{name}.jpg").copy()  # scikit-learn's array is read-only
