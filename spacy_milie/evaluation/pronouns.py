"""How often `Slot.resolved` is right, on running text whose pronouns are model-labelled."""

import json
from collections import Counter
from collections.abc import Iterable
from itertools import groupby
from pathlib import Path
from typing import Any

from spacy.language import Language

from ..triples.pronouns import resolve


def read_running_text(path: Path) -> list[str]:
    """XQuAD's paragraphs, or the documents of a treebank."""
    if path.suffix == ".json":
        articles = json.loads(path.read_bytes())["data"]
        return [paragraph["context"] for article in articles for paragraph in article["paragraphs"]]
    texts: list[str] = []
    for line in path.read_text(encoding="utf8").split("\n"):
        if line.startswith("# newdoc"):
            texts.append("")
        elif line.startswith("# newpar") and texts[-1]:
            texts[-1] += "\n\n"
        elif line.startswith("# text = "):
            texts[-1] += line.removeprefix("# text = ") + " "
    return texts


def count_resolved(nlp: Language, data: Path, labels: Iterable[dict[str, Any]]) -> Counter[str]:
    """A label has a pronoun's offsets, and those of each name of its referent in the text."""
    counts = Counter(pronouns=0, answered=0, right=0)
    for source, of_source in groupby(labels, lambda label: label["source"]):
        texts = read_running_text(data / source)
        for index, of_text in groupby(of_source, lambda label: label["text"]):
            doc = nlp(texts[index])
            for label in of_text:
                pronoun = doc.char_span(*label["pronoun"])
                name = None if pronoun is None else resolve(pronoun)
                counts["pronouns"] += 1
                if name is not None:
                    counts["answered"] += 1
                    counts["right"] += any(
                        name.start_char < end and start < name.end_char
                        for start, end in label["names"]
                    )
    return counts
