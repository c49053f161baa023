"""The course's best frogs: the published DDPM, guided by a classifier (lecture 27)."""

from torch import Tensor

from mlcourse.pretrained.classifier_guidance import draw

COUNT, SCALE, STEPS = 100, 10, 24  # the lecture says how these were chosen


def samples(seed: int = 27) -> Tensor:
    """100 new frogs (100, 3072) in [0, 1], with none picked out or left out."""
    return draw(COUNT, SCALE, STEPS, seed)
