"""DeepEx's search: walk the attention from one argument to the other, for all pairs at once."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .protocol import Floats, Positions

_MOST_OPTIONAL_WORDS = 6


class Route(NamedTuple):
    """From the word `start` to the word `goal`, by some of `words`, which keep their order."""

    start: int
    goal: int
    words: Positions
    required: frozenset[int] = frozenset()


def beam_search(attention: Floats, routes: Sequence[Route], size: int) -> list[list[Positions]]:
    """For each route, up to `size` walks of one word or more, by falling mean attention."""
    if not routes:
        return []
    width = max(len(route.words) for route in routes) + 2
    # A walk's stops: the start, the words, and the goal in the last column.
    stops = np.zeros((len(routes), width), dtype=np.int64)
    required = np.zeros(stops.shape, dtype=bool)
    for row, needed, route in zip(stops, required, routes, strict=True):
        row[: len(route.words) + 1], row[-1] = [route.start, *route.words], route.goal
        needed[1 : len(route.words) + 1] = [word in route.required for word in route.words]
    passed = required.cumsum(axis=1)
    columns, rows = np.arange(width), np.arange(len(routes))[:, None]

    at = np.zeros((len(routes), 1), dtype=np.int64)
    scores = np.zeros(at.shape)
    walks = np.zeros((len(routes), 1, width), dtype=bool)
    finished: list[tuple[np.ndarray, np.ndarray]] = []
    for length in range(min(passed.max() + _MOST_OPTIONAL_WORDS, width - 2) + 1):
        skips_none = (passed - required)[:, None] == passed[rows, at][..., None]
        is_open = (columns > at[..., None]) & (stops > 0)[:, None] & skips_none
        gains = attention[stops[rows, at][..., None], stops[:, None]]
        steps = np.where(is_open, scores[..., None] + gains, -np.inf)
        if length:
            is_short = length <= passed[:, -1:] + _MOST_OPTIONAL_WORDS
            finished.append((np.where(is_short, steps[..., -1] / (length + 1), -np.inf), walks))
        onward = steps[..., :-1].reshape(len(routes), -1)
        best = np.argsort(-onward, axis=1, kind="stable")[:, :size]
        beams, at = np.divmod(best, width - 1)
        scores, walks = onward[rows, best], walks[rows, beams] | (columns == at[..., None])
    if not finished:
        return [[] for _ in routes]
    totals, walks = (np.concatenate(column, axis=1) for column in zip(*finished, strict=True))
    best = np.argsort(-totals, axis=1, kind="stable")[:, :size]
    return [
        [stops[row, walks[row, beam]].tolist() for beam in beams if totals[row, beam] > -np.inf]
        for row, beams in enumerate(best.tolist())
    ]
