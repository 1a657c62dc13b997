"""Count what must never happen: a claim given as a fact, and a lost negation."""

from collections import Counter
from collections.abc import Sequence

from ..triples import Ranges, Record


def count_faults(labels: Sequence[Record], found: Sequence[Record]) -> Counter[str]:
    """For one sentence.

    Its unasserted statements are its claims, its conditions, or, if it has no labels, the whole of
    it. One has *leaked* if an asserted triple's predicate has words of it, other than words that a
    labelled fact's predicate has too. A triple has *lost* a negation if it lacks the negating words
    of each label with which it shares words in all three slots.
    """
    facts = _characters(*(label.predicate for label in labels if label.status == "asserted"))
    statements = [_characters(label.predicate) for label in labels if label.status != "asserted"]
    statements += map(_characters, {label.condition for label in labels if label.condition})
    asserted = [_characters(record.predicate) for record in found if record.status == "asserted"]
    suspects = [predicate for predicate in asserted if predicate and predicate.isdisjoint(facts)]
    counts = Counter(
        statements=len(statements) if labels else 1,
        leaked=sum(any(s & p for p in suspects) for s in statements)
        if labels
        else int(bool(suspects)),
    )
    for record in found:
        alike = [label for label in labels if _shares_slots(record, label)]
        if alike and all(label.negation for label in alike):
            words = _characters(*record.slots)
            counts["negated"] += 1
            counts["lost"] += not any(_characters(label.negation or ()) & words for label in alike)
    return counts


def _characters(*slots: Ranges) -> set[int]:
    return {index for slot in slots for start, end in slot for index in range(start, end)}


def _shares_slots(first: Record, second: Record) -> bool:
    pairs = zip(first.slots, second.slots, strict=True)
    return all(not (a and b) or _characters(a) & _characters(b) for a, b in pairs) and (
        first.implied == second.implied
    )
