"""Texts as sparse vectors: tokens, n-grams, bag of words and tf-idf (lecture 12)."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, diags_array


def tokenize(text: str) -> list[str]:
    """Lower-case words and currency signs, with # in place of every digit."""
    text = unicodedata.normalize("NFKC", text).lower().replace("\u2019", "'")
    text = re.sub(r"\d", "#", text.replace("#", " "))
    return re.findall(r"[\w#]+(?:'[\w#]+)*|[£$€]", text)


def ngrams(tokens: list[str], longest: int) -> list[str]:
    """All n-grams of the tokens, for n from 1 to `longest`."""
    if longest < 1:
        raise ValueError(f"longest must be at least 1, not {longest}")
    return [
        " ".join(tokens[start : start + length])
        for length in range(1, longest + 1)
        for start in range(len(tokens) - length + 1)
    ]


@dataclass(frozen=True)
class Vocabulary:
    """The terms that have a column, from the commonest to the rarest."""

    column: dict[str, int]
    idf: NDArray[np.float64]  # (d,)
    longest: int

    @classmethod
    def fit(
        cls, texts: Iterable[str], longest: int = 1, size: int | None = None
    ) -> "Vocabulary":
        """Keep the `size` terms that are in the most training texts, or all terms."""
        if size is not None and size < 1:
            raise ValueError(f"size must be at least 1, not {size}")
        documents = _documents(texts, longest)
        df = Counter(term for document in documents for term in set(document))
        if not df:
            raise ValueError("the texts hold no words, so there is no vocabulary")
        terms = sorted(df, key=lambda term: (-df[term], term))[:size]
        share = np.array([1 + df[term] for term in terms]) / (1 + len(documents))
        return cls(
            {term: j for j, term in enumerate(terms)}, 1 - np.log(share), longest
        )

    @property
    def terms(self) -> list[str]:
        return list(self.column)

    def counts(self, texts: Iterable[str]) -> csr_array:
        """Bag of words: each text's (row's) count of each known term (column)."""
        documents = _documents(texts, self.longest)
        rows, columns = [], []
        for i, document in enumerate(documents):
            known = [self.column[term] for term in document if term in self.column]
            rows += [i] * len(known)
            columns += known
        shape = len(documents), len(self.column)
        indices = np.array([rows, columns], dtype=np.int32)
        return csr_array((np.ones(len(rows)), tuple(indices)), shape)  # repeats add up

    def tfidf(self, texts: Iterable[str]) -> csr_array:
        """Tf-idf: counts times idf, with each row scaled to length 1."""
        return unit_rows(self.counts(texts) @ diags_array(self.idf))


def unit_rows(X: csr_array) -> csr_array:
    """Divide each row by its length. A row of zeros stays as it is."""
    X = csr_array(X, dtype=float)
    length = np.sqrt((X * X).sum(axis=1))  # (n,)
    return csr_array(diags_array(1 / np.where(length > 0, length, 1)) @ X)


def _documents(texts: Iterable[str], longest: int) -> list[list[str]]:
    if isinstance(texts, str) or hasattr(texts, "columns"):
        raise ValueError(
            "texts must be a list or a column of strings, such as [text] or "
            f"table['text'], not one {type(texts).__name__}"
        )
    documents = []
    for i, text in enumerate(texts):
        if not isinstance(text, str):
            raise ValueError(f"text {i} is {text!r}: drop it, or make it a string")
        documents.append(ngrams(tokenize(text), longest))
    return documents
