"""Draw small images in rows (used throughout)."""

from collections.abc import Mapping, Sequence

import matplotlib.pyplot as plt
import torch
from matplotlib.axes import Axes
from torch import Tensor

from mlcourse._internal.tensors import accept_arrays


def draw_image(ax: Axes, image: Tensor) -> None:
    """Draw colour (3, h, w) or grey (h, w): integers to 255, or floats to 1."""
    if not (image.ndim == 2 or (image.ndim == 3 and len(image) == 3)):
        raise ValueError(f"expected (3, h, w) or (h, w), but got {tuple(image.shape)}")
    image = image.detach().cpu()
    large_integers = not image.is_floating_point() and image.max() > 1
    white = 255 if image.dtype == torch.uint8 or large_integers else 1
    image = (image.float() / white).clamp(0, 1)
    pixels = image if image.ndim == 2 else image.permute(1, 2, 0)
    ax.imshow(pixels.numpy(), "gray", vmin=0, vmax=1)
    ax.set(xticks=[], yticks=[])
    ax.spines[:].set_visible(False)


def show_images(
    rows: Tensor | Mapping[str, Tensor],
    titles: Sequence[str] = (),
    width: float = 7,
) -> None:
    """Show a batch of images in a row, or several batches as labelled rows.

    `titles` go over the columns, and `width` is in inches.
    """
    labelled = rows if isinstance(rows, Mapping) else {"": rows}
    columns = max(len(images) for images in labelled.values())
    title_lines = max((title.count("\n") + 1 for title in titles), default=0)
    side = (width - 0.3 if any(labelled) else width) / columns
    size = (width, side * len(labelled) + 0.25 * title_lines)
    figure, axes = plt.subplots(len(labelled), columns, figsize=size, squeeze=False)
    figure.set_layout_engine("compressed", w_pad=0.02, h_pad=0.02, wspace=0, hspace=0)
    for row, (label, images) in zip(axes, labelled.items(), strict=True):
        for ax, image in zip(row, images, strict=False):
            draw_image(ax, image)
        for ax in row[len(images) :]:
            ax.set_axis_off()
        row[0].set_ylabel(label, fontsize="small")
    for ax, title in zip(axes[0], titles, strict=False):
        ax.set_title(title)
    plt.show()


accept_arrays(__name__)
