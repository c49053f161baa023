"""n-gram language models: the next character, given the last n - 1 (lecture 20)."""

import math
import random
from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Counts = dict[str, Counter[str]]  # context -> how often each character came next


def count(text: str, n: int) -> Counts:
    """What follows each context of 0 to n - 1 characters, and how often."""
    if not 1 <= n <= len(text):
        raise ValueError(f"n must be from 1 to the text's length, {len(text)}, not {n}")
    counts: Counts = defaultdict(Counter)
    for length in range(1, n + 1):
        grams = Counter(text[t : t + length] for t in range(len(text) - length + 1))
        for gram, times in grams.items():
            counts[gram[:-1]][gram[-1]] = times
    return dict(counts)


def kneser_ney(counts: Counts, n: int) -> Counts:
    """Kneser–Ney counts: below length n, count the distinct preceding characters."""
    revised: Counts = defaultdict(Counter)
    for context, after in counts.items():
        if len(context) == n - 1:
            revised[context] = after
        if 0 < len(context) < n:
            revised[context[1:]].update(after.keys())
    return dict(revised)


@dataclass(frozen=True)
class NGram:
    """Interpolated absolute discounting. `counts` may be for this n or a larger one."""

    counts: Counts
    n: int
    discount: float = 0.75

    def __post_init__(self) -> None:
        longest = max(map(len, self.counts), default=-1) + 1
        if not 1 <= self.n <= longest:
            raise ValueError(f"these counts serve n from 1 to {longest}, not {self.n}")
        if not 0 <= self.discount <= 1:
            raise ValueError(f"discount must be from 0 to 1, not {self.discount}")

    def probability(self, before: str, character: str) -> float:
        """p(character | before), interpolating from uniform to the longest context."""
        p = 1 / len(self.counts[""]) if character in self.counts[""] else 0
        for length in range(min(self.n - 1, len(before)) + 1):
            after = self.counts.get(before[len(before) - length :])
            if after is None:  # never seen, and nor is any longer context
                break
            discounted = max(after[character] - self.discount, 0)
            p = (discounted + self.discount * len(after) * p) / after.total()
        return p

    def surprises(self, text: str) -> NDArray[np.float64]:
        """The negative log-likelihood of each character but the first."""
        p = [
            self.probability(text[max(t - self.n + 1, 0) : t], text[t])
            for t in range(1, len(text))
        ]
        return np.array([-math.log(value) if value else math.inf for value in p])

    def generate(self, prompt: str, length: int, seed: int = 0) -> str:
        """The prompt, followed by `length` characters drawn one at a time."""
        rng, text, alphabet = random.Random(seed), prompt, sorted(self.counts[""])
        for _ in range(length):
            p = [self.probability(text, character) for character in alphabet]
            text += rng.choices(alphabet, p)[0]
        return text
