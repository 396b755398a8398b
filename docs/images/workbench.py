#!/usr/bin/env python3
"""Runs the workbench on the demo in tmux, and writes its screen to docs/images/workbench.svg.

Usage: docs/images/workbench.py [PATH_OF_TDCS]
"""

import html
import itertools
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
COLUMN_COUNT = 144
ROW_COUNT = 36
CELL_WIDTH = 8.4
CELL_HEIGHT = 17
MARGIN = 12
FOREGROUND = "#d8dee9"
BACKGROUND = "#14171c"
FONTS = "'DejaVu Sans Mono', Menlo, Consolas, monospace"
TIMEOUT_SECONDS = 120


@dataclass(frozen=True)
class Style:
    foreground: str = FOREGROUND
    background: str | None = None
    is_bold: bool = False


Cell = tuple[str, Style]


def convert_color(index: int) -> str:
    """The RGB value of an xterm color from 16 to 255."""
    if index >= 232:
        channels = [8 + 10 * (index - 232)] * 3
    else:
        levels = [(index - 16) // divisor % 6 for divisor in (36, 6, 1)]
        channels = [level and 55 + 40 * level for level in levels]
    return "#" + bytes(channels).hex()


def apply_codes(style: Style, parameters: str) -> Style:
    """Applies the parameters of one SGR escape sequence."""
    codes = (int(code or 0) for code in re.split("[;:]", parameters))
    for code in codes:
        if code in (38, 48):
            _, index = next(codes), next(codes)
            color = convert_color(index)
            style = replace(style, foreground=color) if code == 38 else replace(style, background=color)
        elif code == 0:
            style = Style()
        elif code in (1, 22):
            style = replace(style, is_bold=code == 1)
        elif code == 39:
            style = replace(style, foreground=FOREGROUND)
        elif code == 49:
            style = replace(style, background=None)
    return style


def parse_screen(screen: str) -> Iterator[list[Cell]]:
    """Yields each row as a list of (character, style). The demo has no wide characters."""
    style = Style()
    for line in screen.splitlines():
        cells = []
        for parameters, character in re.findall(r"\x1b\[([\d;:]*)m|(.)", line):
            if character:
                cells.append((character, style))
            else:
                style = apply_codes(style, parameters)
        yield cells


def format_row(row_index: int, cells: list[Cell]) -> Iterator[str]:
    """Every word has its own position and width, so that columns align in any font."""
    top = row_index * CELL_HEIGHT
    column = 0
    for style, run in itertools.groupby(cells, key=lambda cell: cell[1]):
        text = "".join(character for character, _ in run)
        if style.background:
            yield (
                f'<rect x="{column * CELL_WIDTH:.1f}" y="{top}" width="{len(text) * CELL_WIDTH:.1f}" '
                f'height="{CELL_HEIGHT}" fill="{style.background}"/>'
            )
        weight = ' font-weight="bold"' if style.is_bold else ""
        for phrase in re.finditer(r"[!-~]+(?: [!-~]+)*|([^ -~])\1*", text):
            yield (
                f'<text x="{(column + phrase.start()) * CELL_WIDTH:.1f}" y="{top + 13}" '
                f'textLength="{len(phrase[0]) * CELL_WIDTH:.1f}" fill="{style.foreground}"{weight}>'
                f"{html.escape(phrase[0])}</text>"
            )
        column += len(text)


def format_svg(screen: str) -> str:
    width = round(COLUMN_COUNT * CELL_WIDTH + 2 * MARGIN)
    height = ROW_COUNT * CELL_HEIGHT + 2 * MARGIN
    rows = ("".join(format_row(index, cells)) for index, cells in enumerate(parse_screen(screen)))
    return "\n".join(
        [
            '<svg xmlns="http://www.w3.org/2000/svg"',
            f'viewBox="0 0 {width} {height}" width="{width}" height="{height}">',
            "<title>The Topic view of the tdcs workbench</title>",
            f'<rect width="{width}" height="{height}" rx="8" fill="{BACKGROUND}"/>',
            f'<g transform="translate({MARGIN} {MARGIN})" font-family="{FONTS}" font-size="14">',
            *rows,
            "</g></svg>\n",
        ]
    )


def capture_screen(program: Path, directory: str) -> str:
    """The demo's Topic view after one step of λ, with its escape sequences."""

    def run_tmux(*arguments: str) -> str:
        command = ["tmux", "-u", "-f", "/dev/null", "-S", f"{directory}/tmux", *arguments]
        return subprocess.run(command, check=True, capture_output=True, encoding="utf-8").stdout

    def wait_for_text(text: str) -> None:
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while text not in (screen := run_tmux("capture-pane", "-p")) or re.search("working…|(dense|words) +…", screen):
            if time.monotonic() > deadline:
                sys.exit(f"timeout while waiting for {text!r} in\n{screen}")
            time.sleep(0.2)

    environment = ["env", "-u", "NO_COLOR", f"XDG_STATE_HOME={directory}", f"XDG_CACHE_HOME={directory}"]
    run_tmux("new-session", "-d", "-x", str(COLUMN_COUNT), "-y", str(ROW_COUNT), *environment, str(program))
    try:
        wait_for_text("The demo")
        run_tmux("send-keys", "Enter")
        wait_for_text("● test")
        run_tmux("send-keys", "]")
        wait_for_text("(was ")
        return run_tmux("capture-pane", "-p", "-e", "-N")
    finally:
        run_tmux("kill-server")


def main() -> None:
    program = Path(sys.argv[1] if len(sys.argv) > 1 else ROOT / "target/release/tdcs").resolve()
    with tempfile.TemporaryDirectory() as directory:
        screen = capture_screen(program, directory)
    output_path = ROOT / "docs/images/workbench.svg"
    output_path.write_text(format_svg(screen), encoding="utf-8")


if __name__ == "__main__":
    main()
