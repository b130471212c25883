"""A position that draws itself."""

from __future__ import annotations

from dataclasses import dataclass

from ._results import Cell, Status, column_name

CELL_PIXELS = 30
FILLS = {"x": "#24262b", "o": "#fbfbf8"}


@dataclass(frozen=True, repr=False)
class Board:
    """A position that prints as text, and displays as a picture in a notebook."""

    text: str
    status: Status
    line: list[Cell]

    def __repr__(self) -> str:
        return self.text

    def _repr_svg_(self) -> str:
        rows, cols = self.status.rows, self.status.cols
        grid = [f"M0 {row}H{cols - 1}" for row in range(rows)]
        grid += [f"M{col} 0V{rows - 1}" for col in range(cols)]
        labels = [(float(col), -0.8, column_name(col)) for col in range(cols)]
        labels += [(-0.9, row + 0.13, str(row + 1)) for row in range(rows)]
        width, height = cols + 1.2, rows + 1.2
        box = f'x="-1.4" y="-1.4" width="{width}" height="{height}"'
        return "".join(
            [
                f'<svg xmlns="http://www.w3.org/2000/svg" width="{CELL_PIXELS * width:.0f}" ',
                f'viewBox="-1.4 -1.4 {width} {height}" font-size=".4" text-anchor="middle" ',
                f'font-family="sans-serif"><rect {box} rx=".2" fill="#e6c58c"/>',
                f'<path d="{"".join(grid)}" stroke="#6b5228" stroke-width=".03"/>',
                *(f'<text x="{x}" y="{y}" fill="#6b5228">{text}</text>' for x, y, text in labels),
                *self._stones(),
                "</svg>",
            ]
        )

    def _stones(self) -> list[str]:
        numbers = {cell: number for number, cell in enumerate(self.status.moves, 1)}
        marked = self.line or self.status.moves[-1:]
        shapes = []
        for row, symbols in enumerate(self.status.board.split("/")):
            for col, symbol in enumerate(symbols):
                if symbol in FILLS:
                    cell, ink = Cell(row, col), FILLS["o" if symbol == "x" else "x"]
                    edge = (
                        '"#d1242f" stroke-width=".1"'
                        if cell in marked
                        else '"#555" stroke-width=".02"'
                    )
                    shapes.append(
                        f'<circle cx="{col}" cy="{row}" r=".45" fill="{FILLS[symbol]}" stroke={edge}/>'
                    )
                    shapes.append(
                        f'<text x="{col}" y="{row + 0.14}" fill="{ink}">{numbers.get(cell, "")}</text>'
                    )
        return shapes
