"""The cheapest way to give each row of a table a column of its own: the Hungarian method."""

import math
from collections.abc import Sequence


def cheapest_assignment(costs: Sequence[Sequence[int]]) -> dict[int, int]:
    """The column of each row. With more rows than columns, some rows get none."""
    if not costs or not costs[0]:
        return {}
    if len(costs) > len(costs[0]):
        return {row: column for column, row in cheapest_assignment(list(zip(*costs, strict=True))).items()}
    prices = [0.0] * len(costs[0])
    row_of: dict[int, int] = {}
    for row in range(len(costs)):
        _add_row(row, costs, prices, row_of)
    return {row: column for column, row in row_of.items()}


def _add_row(
    new_row: int, costs: Sequence[Sequence[int]], prices: list[float], row_of: dict[int, int]
) -> None:
    """Find the shortest chain of moves that ends in a free column, and make them.

    The prices keep every row in a column that is cheapest for it, so Dijkstra's search applies.
    """
    open_columns = dict.fromkeys(range(len(prices)), math.inf)
    settled: dict[int, float] = {}
    came_from: dict[int, int | None] = {}
    row, column, so_far = new_row, None, 0.0
    while True:
        for other, distance in open_columns.items():
            if (through := so_far + costs[row][other] + prices[other]) < distance:
                open_columns[other], came_from[other] = through, column
        column = min(open_columns, key=lambda each: (open_columns[each], each in row_of))
        settled[column] = open_columns.pop(column)
        if column not in row_of:
            break
        row = row_of[column]
        so_far = settled[column] - costs[row][column] - prices[column]
    for other, distance in settled.items():
        prices[other] += settled[column] - distance
    while (before := came_from[column]) is not None:
        row_of[column], column = row_of[before], before
    row_of[column] = new_row
