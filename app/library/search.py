"""Finding songs as someone types, by the starts of words, forgiving small typos."""

from bisect import bisect_left
from dataclasses import dataclass
from typing import Self

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from app.library.catalog import Catalog
from models.arrays import Floats, Ints, Ragged, Texts, largest, starts_of
from models.text import words

MAX_WORDS = 8
_EXACT, _PREFIX, _TYPO = 10, 8, 5
_LAST_CHARACTER = "\U0010ffff"


@dataclass(frozen=True)
class SongSearch:
    vocabulary: Texts  # sorted
    songs_by_word: Ragged  # places in `tracks`
    tracks: Ints  # one per named song
    standing: Floats  # per song: popular songs with short names come first

    @classmethod
    def build(cls, catalog: Catalog) -> Self:
        tracks = catalog.song_tracks[catalog.data.named[catalog.song_tracks]]
        artists, titles = list(catalog.artists), list(catalog.titles)
        numbers: dict[str, int] = {}
        lengths, entries = [], []
        for track in tracks.tolist():
            said = words(f"{artists[track]} {titles[track]}")
            lengths.append(len(said))
            entries += [numbers.setdefault(word, len(numbers)) for word in said]
        vocabulary = sorted(numbers)
        by_word = Ragged(starts_of(lengths), np.array(entries, np.int32)).transposed(len(numbers))
        standing = np.log1p(catalog.listings[tracks]) - 0.3 * np.array(lengths)
        in_order = by_word.take(np.array([numbers[word] for word in vocabulary], int))
        return cls(Texts.of(vocabulary), in_order, tracks, standing.astype(np.float32))

    def find(self, text: str, limit: int) -> Ints:
        """The tracks that match most of the words, best first."""
        said = list(dict.fromkeys(words(text[:200])))[:MAX_WORDS]
        matched, quality = np.zeros((2, len(self.tracks)), np.uint8)
        for word in said:
            fit = self._fit(word)
            matched += fit > 0
            quality += fit
        most = matched.max(initial=0)
        if most == 0 or 3 * most < 2 * len(said):
            return self.tracks[:0]
        songs = np.flatnonzero(matched == most)
        return self.tracks[songs[largest(quality[songs] + self.standing[songs], limit)]]

    def _fit(self, word: str) -> Ints:
        fit = np.zeros(len(self.tracks), np.uint8)
        starts, songs = self.songs_by_word.starts, self.songs_by_word.values
        if len(word) >= 4:
            first, last = self._starting_with(word[0])
            alike = self.vocabulary.between(first, last)
            for _, _, place in process.extract(
                word, alike, scorer=OSA.distance, score_cutoff=1 + (len(word) > 6), limit=30
            ):
                fit[self.songs_by_word[first + place]] = _TYPO
        first, last = self._starting_with(word)
        fit[songs[starts[first] : starts[last]]] = _PREFIX
        if first < last and self.vocabulary[first] == word:
            fit[self.songs_by_word[first]] = _EXACT
        return fit

    def _starting_with(self, prefix: str) -> tuple[int, int]:
        return bisect_left(self.vocabulary, prefix), bisect_left(self.vocabulary, prefix + _LAST_CHARACTER)
