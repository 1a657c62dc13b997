"""BenchIE: an extraction is right if it is one of the listed wordings of a fact."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from .scores import Score

_CLUSTER = re.compile(r"\d+ ?--> ?Cluster")


@dataclass
class Sentence:
    text: str
    facts: list[list[str]] = field(default_factory=list)  # the lines of each cluster

    def fact_of(self, slots: Sequence[str]) -> int | None:
        """The first fact of which these three slots are a wording."""
        wording = "\t".join(map(_spelled, slots))
        for index, lines in enumerate(self.facts):
            if any(_pattern(line).fullmatch(wording) for line in lines):
                return index
        return None

    def faulty_slots(self, slots: Sequence[str]) -> list[bool]:
        """Which slots differ from the gold line that agrees with the most of them."""
        spelled = list(map(_spelled, slots))
        faults = (
            [not re.fullmatch(part, slot) for part, slot in zip(_parts(line), spelled, strict=True)]
            for lines in self.facts
            for line in lines
        )
        return min(faults, key=sum, default=[True] * 3)


def is_dev(sentence_id: int) -> bool:
    """The sentences that BenchIE took from CaRB's dev split."""
    return sentence_id <= 158 and sentence_id != 104


def read_gold(path: Path) -> dict[int, Sentence]:
    sentences: dict[int, Sentence] = {}
    for line in path.read_text(encoding="utf8").split("\n"):
        if line.startswith("sent_id:"):
            number, text = line.removeprefix("sent_id:").split("\t", 1)
            sentence = sentences[int(number)] = Sentence(text.strip())
        elif _CLUSTER.match(line):
            sentence.facts.append([])
        elif " --> " in line:
            sentence.facts[-1].append(line)
    return sentences


def score(gold: Mapping[int, Sentence], predicted: Mapping[int, Iterable[Sequence[str]]]) -> Score:
    right, wrong, facts = map(sum, zip(*count(gold, predicted), strict=True))
    return Score(right / max(right + wrong, 1), right / facts)


def count(
    gold: Mapping[int, Sentence], predicted: Mapping[int, Iterable[Sequence[str]]]
) -> list[tuple[int, int, int]]:
    """Each sentence's facts hit, false extractions and facts. A second hit counts for nothing."""
    counts = []
    for number, sentence in gold.items():
        hits = [sentence.fact_of(slots) for slots in predicted.get(number, ())]
        counts.append((len(set(hits) - {None}), hits.count(None), len(sentence.facts)))
    return counts


def _spelled(slot: str) -> str:
    return "".join(f"{token} " for token in slot.split())


@cache
def _parts(line: str) -> list[str]:
    return list(map(_slot_pattern, line.split(" --> ")[:3]))


@cache
def _pattern(line: str) -> re.Pattern[str]:
    """One pattern stands for all forms of a line, each `[group]` being there or not."""
    return re.compile("\t".join(_parts(line)))


def _slot_pattern(slot: str) -> str:
    # A bracket belongs to its whole token, and one that is never closed marks nothing.
    tokens = slot.split()
    pattern, start = "", 0
    while start < len(tokens):
        closing = (end for end in range(start, len(tokens)) if "]" in tokens[end])
        end = next(closing, None) if "[" in tokens[start] else None
        group = tokens[start : (start if end is None else end) + 1]
        words = re.escape("".join(re.sub(r"[\[\]]", "", token) + " " for token in group))
        pattern += words if end is None else f"(?:{words})?"
        start += len(group)
    return pattern
