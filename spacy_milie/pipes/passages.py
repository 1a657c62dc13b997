"""Cut a document into passages, at sentence ends and layout breaks. The `Doc` is not changed."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from spacy.attrs import DEP as DEP_ATTRIBUTE
from spacy.attrs import HEAD as HEAD_ATTRIBUTE
from spacy.attrs import IDX, SENT_START
from spacy.attrs import POS as POS_ATTRIBUTE
from spacy.pipeline import Sentencizer
from spacy.tokens import Doc

from ..decoding.protocol import Ints
from ..models.passage import END, HEAD, START, Passage
from ..words import Range, find_words
from .headings import find_headings
from .layout import blank_out_marks, find_breaks, find_bullets, find_quotations

_LONGEST = 120  # words and punctuation marks; a longer sentence is read in windows
_STRIDE = 64
_LEAD, _MARGIN = 24, 16

_SENTENCIZER = Sentencizer()


class DocWords:
    """The words of a document, with what its tokens say about each."""

    def __init__(self, doc: Doc, doc_index: int) -> None:
        self.doc = doc
        self.doc_index = doc_index
        self.text = doc.text
        ranges = find_words(blank_out_marks(self.text))
        self.words = [self.text[start:end] for start, end in ranges]
        self.starts, ends = np.array(ranges, dtype=np.int64).reshape(-1, 2).T
        columns = doc.to_array([IDX, DEP_ATTRIBUTE, POS_ATTRIBUTE, HEAD_ATTRIBUTE, SENT_START])
        self._token_starts, deps, tags, heads, self._opens = columns.astype(np.int64).T
        # The last token of "re-elected" is its head.
        tokens = self._token_starts.searchsorted(ends - 1, "right") - 1
        head_words = tokens.searchsorted(tokens + heads[tokens]).clip(max=len(tokens) - 1)
        head_words[(heads[tokens] == 0) | (head_words == np.arange(len(tokens)))] = -1
        quoted = np.zeros_like(tokens)
        for start, end in self._word_ranges(find_quotations(self.text)):
            quoted[start:end] = 1
        self._features = np.column_stack(
            [self.starts, ends, tokens, deps[tokens], tags[tokens], head_words, quoted]
        )

    def passages(self) -> Iterator[Passage]:
        """What the model reads, in text order."""
        bullets = self._word_ranges(find_bullets(self.text))
        marks = {word for first, item in bullets for word in range(first, item)}
        items = {item for _, item in bullets}
        resumes = [*find_breaks(self.text), *find_headings(self.doc, self.text)]
        breaks = self.starts.searchsorted(resumes).tolist()
        cuts = {0, len(self.words), *self._sentence_starts(), *breaks, *marks, *items}
        # What follows "The firm denies that:" or "If the tenant leaves:" is read after those words:
        # the next sentence, or every sentence of a list.
        lead_in, in_list, after_colon = range(0), False, False
        for start, end in pairwise(sorted(cuts)):
            if start in marks:
                continue
            in_list = start in items or (in_list and not self._opens_line(start))
            if not (in_list or after_colon):
                lead_in = range(0)
            yield from self._windows(start, end, lead_in)
            after_colon = self.words[end - 1] in ":："
            if after_colon and not (in_list and lead_in):
                lead_in = range(max(start, end - 2 * _LEAD), end)
            elif not in_list:
                lead_in = range(0)

    def passage(self, start: int, end: int, indices: Ints | None = None) -> Passage:
        """The sentence of the words from `start` to `end`, shown as the words at `indices`."""
        if indices is None:
            indices = np.arange(start, end)
        features = self._features[indices]
        heads = indices.searchsorted(features[:, HEAD]).clip(max=len(indices) - 1)
        features[:, HEAD] = np.where(indices[heads] == features[:, HEAD], heads + 1, 0)
        return Passage(
            self.doc_index,
            [self.words[index] for index in indices.tolist()],
            features,
            sent=(int(self._features[start, START]), int(self._features[end - 1, END])),
            is_question=self.words[end - 1] in "?？؟",
        )

    def _word_ranges(self, ranges: list[Range]) -> list[list[int]]:
        return self.starts.searchsorted(np.reshape(ranges, (-1, 2))).tolist()

    def _opens_line(self, word: int) -> bool:
        return "\n" in self.text[self.starts[word - 1] : self.starts[word]]

    def _sentence_starts(self) -> list[int]:
        if not self.words:
            return []
        if self.doc.has_annotation("SENT_START"):
            opens = self._opens == 1
        else:
            opens = np.array(_SENTENCIZER.predict([self.doc])[0])
        starts = self.starts.searchsorted(self._token_starts[opens]).tolist()
        return [word for first, word in pairwise([0, *starts]) if not self._goes_on(first, word)]

    def _goes_on(self, first: int, word: int) -> bool:
        """Whether a parser cut the sentence short, as in "If it rains,[3] | we stay"."""
        if not first < word < len(self.words):
            return False
        last = self.words[word - 1]
        if last in ",，،" or not last[0].isalnum():
            return last in ",，،"
        gap = self.text[self._features[word - 1, END] : self.starts[word]]
        follows_citation = "]" in gap and "\n" not in gap
        return follows_citation or (self.words[word].islower() and self.words[first].istitle())

    def _windows(self, start: int, end: int, lead_in: range) -> Iterator[Passage]:
        stride = _LONGEST if end - start <= _LONGEST else _STRIDE
        for own_start in range(start, end, stride):
            own_end = min(own_start + stride, end)
            shown = range(max(own_start - _MARGIN, start), min(own_end + _MARGIN, end))
            # Every window sees the opening, with its subject and any "If" or "She denied".
            opening = range(start, min(start + _LEAD, shown.start))
            indices = np.array([*lead_in, *opening, *shown])
            passage = self.passage(start, end, indices)
            passage.first_own, passage.end_own = (
                indices.searchsorted([own_start, own_end]) + 1
            ).tolist()
            yield passage
