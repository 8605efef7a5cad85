"""Draws how many times faster we are than the faster peer, as SVG."""

ROW, LEFT, WIDTH, TOP = 24, 90, 560, 34
TARGET = 2


def chart(ratios: dict[str, float]) -> str:
    scale, bottom = WIDTH / max(TARGET, *ratios.values()), TOP + ROW * len(ratios)
    width, height = LEFT + WIDTH + 60, bottom + 26
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}"'
        ' font-family="sans-serif" font-size="13">',
        f'<rect width="{width}" height="{height}" fill="white"/>',
        f'<text x="{LEFT}" y="20" font-weight="bold">Speed, against the faster of DuckDB and Polars</text>',
    ]
    for row, (name, ratio) in enumerate(sorted(ratios.items(), key=lambda item: -item[1])):
        y, length = TOP + ROW * row, round(ratio * scale)
        parts += [
            f'<text x="{LEFT - 8}" y="{y + 14}" text-anchor="end">{name}</text>',
            f'<rect x="{LEFT}" y="{y}" width="{length}" height="{ROW - 6}" fill="#4c8bc4"/>',
            f'<text x="{LEFT + length + 6}" y="{y + 14}">{ratio:.1f}x</text>',
        ]
    for ratio, label in [(1, "peer"), (TARGET, f"{TARGET}x")]:
        x = LEFT + round(ratio * scale)
        parts += [
            f'<path d="M{x} {TOP - 4}V{bottom}" stroke="#333" stroke-dasharray="3"/>',
            f'<text x="{x}" y="{bottom + 16}" text-anchor="middle">{label}</text>',
        ]
    return "\n".join([*parts, "</svg>\n"])
