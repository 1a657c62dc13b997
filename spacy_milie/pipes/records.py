"""Turn the decoder's word positions back into character offsets."""

from collections.abc import Iterator

from ..decoding.drafts import ASSERTED, REPORTED, Draft
from ..models.passage import END, QUOTED, START, Passage
from ..triples import STATUSES, Ranges, Record
from ..words import join_ranges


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
        if not passage.first_own <= max(draft.anchors) < passage.end_own:
            continue
        if passage.is_question and draft.status == ASSERTED:
            continue
        # The model reads one sentence, and the speaker of a quotation may be named in another.
        is_quoted = draft.status == ASSERTED and all(quoted[anchor] for anchor in draft.anchors)
        yield Record(
            sent=passage.sent,
            subject=ranges(draft.subject),
            predicate=ranges(draft.predicate),
            object=ranges(draft.object),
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
