"""A table with merged cells as a Markdown table, in which every value stands under its own column."""

from dataclasses import dataclass

_MOST_PLACES_A_CELL = 20
"""On average. Spans far beyond any real table's would let a small file fill all memory."""


@dataclass(frozen=True, eq=False)
class Cell:
    text: str
    is_header: bool = False
    rows: int = 1
    columns: int = 1


def markdown_table(rows: list[list[Cell]]) -> list[str]:
    """Blocks of Markdown: a table if its columns have names, and otherwise a line for each row."""
    grid = [row for row in _unmerged(rows) if any(cell.text for cell in row)]
    blocks = []
    while grid and len(set(grid[0])) == 1:  # A title across the whole table.
        blocks.append(grid.pop(0)[0].text)
    depth = _header_depth(grid)
    if not depth:
        for row in grid:
            texts = [cell.text for cell in dict.fromkeys(row) if cell.text]
            blocks.append((": " if len(texts) == 2 else "; ").join(texts))
        return blocks
    width = max(map(len, grid))
    names = [
        " ".join(dict.fromkeys(row[column].text for row in grid[:depth] if column < len(row))).strip()
        for column in range(width)
    ]
    lines = [names, ["---"] * width, *([cell.text for cell in row] for row in grid[depth:])]
    return [*blocks, "\n".join(f"| {' | '.join(line)} |" for line in lines)]


def _unmerged(rows: list[list[Cell]]) -> list[list[Cell]]:
    """Each merged cell repeated in every place that it covers."""
    places = [min(cell.rows, len(rows)) * cell.columns for row in rows for cell in row]
    if sum(places) > _MOST_PLACES_A_CELL * len(places) + 1_000:
        return rows
    grid = []
    hanging: dict[int, tuple[Cell, int]] = {}
    for number, cells in enumerate(rows):
        hanging = {column: (cell, until) for column, (cell, until) in hanging.items() if until > number}
        row = {column: cell for column, (cell, _) in hanging.items()}
        column = 0
        for cell in cells:
            for _ in range(cell.columns):
                while column in row:
                    column += 1
                row[column] = cell
                hanging[column] = cell, number + cell.rows
        grid.append([row.get(column) or Cell("") for column in range(max(row, default=-1) + 1)])
    return grid


def _header_depth(grid: list[list[Cell]]) -> int:
    """How many rows name the columns. Word's tables seldom mark theirs."""
    marked = next(
        (number for number, row in enumerate(grid) if any(cell.text and not cell.is_header for cell in row)),
        0,
    )
    if marked or len(grid) < 2 or any(cell.is_header for cell in grid[0]):
        return marked

    def has_figures(row: list[Cell]) -> bool:
        return any(cell.text.lstrip("$€£\\-")[:1].isdigit() for cell in row[1:])

    if len(grid[0]) > 2:
        return int(not has_figures(grid[0]) or all(_is_year(cell.text) for cell in grid[0][1:]))
    return int(not has_figures(grid[0]) and all(map(has_figures, grid[1:])) and len(grid) > 2)


def _is_year(text: str) -> bool:
    return len(text) == 4 and text.isdecimal() and text[:2] in ("19", "20")
