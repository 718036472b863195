"""A cactus plot as SVG: how many tasks are solved within each CPU time."""

import math
from xml.sax.saxutils import escape

WIDTH, HEIGHT = 760, 440
LEFT, RIGHT, TOP, BOTTOM = 70, 730, 20, 385
COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"]
SHORTEST_SECONDS = 0.01


def label(x: float, y: float, text: str, attributes: str = 'text-anchor="middle"') -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" {attributes}>{escape(text)}</text>'


def cactus_plot(series: dict[str, list[float]], task_count: int, timeout: float) -> str:
    def x_of(count: int) -> float:
        return LEFT + (RIGHT - LEFT) * count / task_count

    def y_of(seconds: float) -> float:
        height = math.log(min(max(seconds, SHORTEST_SECONDS), timeout) / SHORTEST_SECONDS)
        return BOTTOM - (BOTTOM - TOP) * height / math.log(timeout / SHORTEST_SECONDS)

    parts = [f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" '
             f'width="{WIDTH}" height="{HEIGHT}" font-family="sans-serif" font-size="13">',
             f'<rect width="{WIDTH}" height="{HEIGHT}" fill="white"/>']
    for power in range(round(math.log10(SHORTEST_SECONDS)), math.floor(math.log10(timeout)) + 1):
        y = y_of(10 ** power)
        parts += [f'<path d="M{LEFT} {y:.1f}H{RIGHT}" stroke="#dddddd"/>',
                  label(LEFT - 8, y + 4, f"{10 ** power:g}", 'text-anchor="end"')]
    magnitude = 10 ** max(len(str(task_count)) - 2, 0)
    step = next(size * magnitude for size in (1, 2, 5, 10) if task_count <= 10 * size * magnitude)
    parts += [label(x_of(count), BOTTOM + 18, str(count)) for count in range(0, task_count + 1, step)]
    parts += [f'<path d="M{LEFT} {TOP}V{BOTTOM}H{RIGHT}" fill="none" stroke="black"/>',
              label((LEFT + RIGHT) / 2, HEIGHT - 12, f"tasks, of {task_count}"),
              label(-(TOP + BOTTOM) / 2, 18, "CPU seconds", 'text-anchor="middle" transform="rotate(-90)"')]
    for index, (name, times) in enumerate(series.items()):
        colour = COLOURS[index % len(COLOURS)]
        points = " ".join(f"{x_of(count):.1f},{y_of(seconds):.1f}"
                          for count, seconds in enumerate(sorted(times), 1))
        parts += [f'<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="2"/>',
                  label(LEFT + 12, TOP + 20 + 18 * index, f"{name} ({len(times)})", f'fill="{colour}"')]
    return "\n".join([*parts, "</svg>\n"])
