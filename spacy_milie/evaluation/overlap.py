"""Keep the benchmarks' sentences out of training."""

import json
import re
from pathlib import Path

from ..words import find_words
from . import assets, benchie

# So many words in a row make a sentence the same one, however it was edited or tokenised.
_RUN = 12
_ESCAPE = re.compile(r"-[LR][RSC]B-")


class BenchmarkSentences:
    def __init__(self, data: Path) -> None:
        texts = {
            line.split("\t")[0]
            for path in [
                *data.glob("CaRB/*.tsv"),
                *data.glob("supervised-oie/*.oie"),
                *data.glob("*/*.orig"),
            ]
            for line in path.read_text(encoding="utf8", errors="replace").split("\n")
        }
        for path in data.glob("Multi2OIE/*.json"):
            texts.update(json.loads(path.read_bytes()))
        for path in data.glob(assets.BENCHIE.format(lang="*")):
            texts.update(sentence.text for sentence in benchie.read_gold(path).values())
        self._runs = {run for text in texts for run in _runs(text)} - {""}

    def __contains__(self, text: str) -> bool:
        return not self._runs.isdisjoint(_runs(text))


def _runs(text: str) -> list[str]:
    text = re.sub(r"\W", " ", _ESCAPE.sub(" ", text).lower())
    words = [text[start:end] for start, end in find_words(text)]
    return ["".join(words[start : start + _RUN]) for start in range(max(len(words) - _RUN, 0) + 1)]
