"""The sentences of the public sources that our labels point into."""

import csv
from functools import cache
from itertools import groupby
from pathlib import Path


@cache
def read_source(path: Path) -> dict[str, str]:
    """Sentences by id: a treebank's `sent_id`, else a line or sentence number from 1."""
    lines = path.read_text(encoding="utf8").split("\n")
    if path.suffix == ".conllu":
        ids, texts = (
            [line.removeprefix(prefix) for line in lines if line.startswith(prefix)]
            for prefix in ("# sent_id = ", "# text = ")
        )
        return dict(zip(ids, texts, strict=True))
    if path.suffix == ".csv":
        texts = [row[-1] if row else "" for row in csv.reader(lines)]
    elif path.suffix == ".conll":
        blocks = (block for filled, block in groupby(lines[1:], key=_has_text) if filled)
        texts = [" ".join(line.split("\t")[1] for line in block) for block in blocks]
    else:
        texts = [line.split("\t")[0] for line in lines]
    return {str(number): text for number, text in enumerate(texts, 1)}


def _has_text(line: str) -> bool:
    return bool(line.strip())
