"""How alike playlist titles are, forgiving typos, emoji and other languages."""

import tomllib
import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Self

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from models.arrays import Floats, Ints, Lookup, Ragged, Texts
from models.kernels import add_weighted_rows
from models.text import words

MAX_CHARACTERS = 200
_FILLER = frozenset(words("the a my of to for and in on songs song music playlist mix musica para de la musique musik"))


@dataclass(frozen=True)
class Titles:
    """TF-IDF over the words and character n-grams of each distinct title."""

    playlist_title: Ints  # each playlist's place among the distinct titles
    gram_numbers: Lookup
    rarity: Floats  # per gram
    gram_titles: Ragged
    gram_weights: Floats  # one per value of `gram_titles`
    vocabulary: Texts  # commonest first

    @classmethod
    def fit(cls, titles: Iterable[str]) -> Self:
        numbers: dict[str, int] = {}
        playlist_title = np.array([numbers.setdefault(title, len(numbers)) for title in titles], np.int32)
        terms = [title_terms(title) for title in numbers]
        grams: dict[str, int] = {}
        rows = Ragged.of([[grams.setdefault(gram, len(grams)) for gram in _grams(title)] for title in terms])
        by_gram = rows.transposed(len(grams))
        rarity = np.log(1 + len(rows) / by_gram.lengths).astype(np.float32)
        weights = np.repeat(rarity, by_gram.lengths)
        weights /= np.sqrt(np.bincount(by_gram.values, weights**2))[by_gram.values]
        counts = Counter(term for title in playlist_title.tolist() for term in terms[title])
        return cls(
            playlist_title, Lookup.of(grams), rarity, by_gram, weights, Texts.of(w for w, _ in counts.most_common())
        )

    def likeness(self, terms: list[str]) -> Floats:
        """Each playlist's cosine with a title, given as its `known_terms`."""
        if not terms:
            return np.zeros(len(self.playlist_title), np.float32)
        grams = self.gram_numbers.find(_grams(terms))
        grams = grams[grams >= 0]
        totals = np.zeros(len(self.playlist_title), np.float32)
        weights = self.rarity[grams] / np.linalg.norm(self.rarity[grams])
        add_weighted_rows(totals, self.gram_titles.starts, self.gram_titles.values, self.gram_weights, grams, weights)
        return totals.take(self.playlist_title, mode="wrap")  # "wrap" skips the bounds check

    def known_terms(self, title: str) -> list[str]:
        """The terms of `title` that some playlist uses, after mending small typos."""
        mended = (self._mended(term) for term in title_terms(title))
        return list(dict.fromkeys(term for term in mended if term))

    def _mended(self, term: str) -> str | None:
        if term in self._words:
            return term
        if len(term) < 4:
            return None
        close = process.extractOne(term, self._word_list, scorer=OSA.distance, score_cutoff=1 + (len(term) > 7))
        # Failing that, a word with letters added: "chilllll", "workoutmix".
        stems = (term[:length] for length in range(len(term) - 1, max(3, len(term) // 2 - 1), -1))
        return close[0] if close else next((stem for stem in stems if stem in self._words), None)

    @cached_property
    def _word_list(self) -> list[str]:
        return list(self.vocabulary)

    @cached_property
    def _words(self) -> frozenset[str]:
        return frozenset(self._word_list)


def title_terms(title: str) -> list[str]:
    """The words and emoji of `title`, each followed by its usual English word."""
    title = title[:MAX_CHARACTERS]
    symbols = [] if title.isascii() else [c for c in title if unicodedata.category(c) == "So"]
    terms = []
    for term in [*words(title), *symbols]:
        terms += [term, *_in_english(term)]
    return list(dict.fromkeys([term for term in terms if term not in _FILLER] or terms))


def _in_english(term: str) -> list[str]:
    lexicon = _lexicon()
    if term in lexicon:
        return [lexicon[term]]
    if unicodedata.east_asian_width(term[0]) == "W":
        return [english for foreign, english in lexicon.items() if not foreign.isascii() and foreign in term]
    return []


@cache
def _lexicon() -> dict[str, str]:
    table = tomllib.loads(Path(__file__).with_name("title_words.toml").read_text(encoding="utf-8"))
    return {"".join(words(word)) or word: english for english, line in table.items() for word in line.split()}


def _grams(terms: list[str]) -> list[str]:
    padded = [f" {term} " for term in terms]
    pieces = (word[start : start + size] for word in padded for size in (3, 4) for start in range(len(word) - size + 1))
    return list(dict.fromkeys([*(f"[{term}]" for term in terms), *pieces]))
