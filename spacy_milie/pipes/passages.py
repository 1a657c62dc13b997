"""Cut a document into passages, at sentence ends and layout breaks. The `Doc` is not changed."""

import re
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
from .lead_ins import LeadIns, Place

_LONGEST = 120  # words and punctuation marks; a longer sentence is read in windows
_STRIDE = 64
_LEAD, _MARGIN = 24, 16

_QUESTION = re.compile("[?？؟][!！.]*$")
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
        items = {item: first for first, item in bullets}
        resumes = [*find_breaks(self.text), *find_headings(self.doc, self.text)]
        breaks = self.starts.searchsorted(resumes).tolist()
        cuts = {0, len(self.words), *self._sentence_starts(), *breaks, *marks, *items}
        lead_ins = LeadIns()
        for start, end in pairwise(sorted(cuts)):
            if start in marks:
                continue
            yield from self._windows(start, end, lead_ins.before(self._place(start, items)))
            if self.words[end - 1] in ":：":
                lead_ins.add(range(start, end))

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
            is_question=bool(_QUESTION.search("".join(self.words[max(end - 4, start) : end]))),
        )

    def _word_ranges(self, ranges: list[Range]) -> list[list[int]]:
        return self.starts.searchsorted(np.reshape(ranges, (-1, 2))).tolist()

    def _place(self, word: int, items: dict[int, int]) -> Place:
        first = items.get(word, word)
        gap = self.text[self._features[first - 1, END] if first else 0 : self.starts[first]]
        *lines_before, indent = gap.split("\n")
        opens_line = word in items or bool(lines_before)
        width = len(indent.lstrip("> ") if ">" in indent else indent) if opens_line else None
        return Place(word in items, width, len(lines_before) > 1)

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
        if not last[0].isalnum():
            return last in ",，،"
        gap = self.text[self._features[word - 1, END] : self.starts[word]]
        follows_citation = "]" in gap and "\n" not in gap
        return follows_citation or (self.words[word].islower() and self.words[first].istitle())

    def _windows(self, start: int, end: int, lead_in: list[int]) -> Iterator[Passage]:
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
