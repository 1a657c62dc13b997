"""Turn drafts, whose slots are word positions, into each document's records."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from ..decoding.drafts import ASSERTED, REPORTED, Draft
from ..decoding.water_filling import water_fill
from ..models.passage import END, QUOTED, START, Passage
from ..triples import STATUSES, Ranges, Record
from ..words import join_ranges
from .passages import DocWords


def gather_records(
    docs: Sequence[DocWords],
    found: Iterable[tuple[Passage, list[Draft]]],
    *,
    nary: bool,
    max_triples: int | None,
) -> list[list[Record]]:
    by_sentence: dict[tuple[int, tuple[int, int]], list[Record]] = defaultdict(list)
    for passage, drafts in found:
        text = docs[passage.doc_index].text
        by_sentence[passage.doc_index, passage.sent] += make_records(
            passage, drafts, text, nary=nary
        )
    records: list[list[Record]] = [[] for _ in docs]
    for (index, _), of_sentence in by_sentence.items():
        records[index] += water_fill(of_sentence, max_triples)
    return records


def make_records(
    passage: Passage, drafts: list[Draft], text: str, *, nary: bool
) -> Iterator[Record]:
    bounds = [(0, 0), *map(tuple, passage.features[:, START : END + 1].tolist())]

    quoted = [True, *passage.features[:, QUOTED].tolist()]
    # In "makes the Model M." the full stop is the sentence's.
    full_stop = len(passage.words) if passage.words[-1] == "." else None

    def ranges(positions: list[int]) -> Ranges:
        if len(positions) > 1 and positions[-1] == full_stop:
            positions = positions[:-1]
        return (
            tuple(join_ranges(text, [bounds[position] for position in positions]))
            if positions
            else ()
        )

    for draft in drafts:
        if not draft.proposal and not passage.first_own <= max(draft.anchors) < passage.end_own:
            continue
        if any(len(slot) == 1 and passage.words[slot[0] - 1] in ".,;:" for slot in draft.slots):
            continue
        if passage.is_question and draft.status == ASSERTED:
            continue
        # The model reads one sentence, and the speaker of a quotation may be named in another.
        is_quoted = draft.status == ASSERTED and all(quoted[anchor] for anchor in draft.anchors)
        given = (draft.proposal and draft.proposal.offsets) or (None,) * 3
        subject, predicate, object_ = (
            (offsets,) if offsets else ranges(slot)
            for offsets, slot in zip(given, draft.slots, strict=True)
        )
        yield Record(
            sent=passage.sent,
            subject=subject,
            predicate=predicate,
            object=object_,
            attribution=ranges(draft.attribution),
            condition=ranges(draft.condition),
            core=ranges(draft.core),
            negation=ranges(draft.negation),
            arguments=tuple(map(ranges, draft.arguments)) if nary else (),
            implied=draft.implied,
            status=STATUSES[REPORTED if is_quoted else draft.status],
            confidence=round(draft.confidence, 4),
            votes=draft.votes,
        )
