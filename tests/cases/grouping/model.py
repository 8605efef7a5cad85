"""Writes rows.jsonl from a seed, and into `expected` what agrees_with_a_model.sh should make of it."""

import json
import math
import random
import statistics
from pathlib import Path

random.seed(4)
WORDS = ["", "a", "a\0", "ab", "é", "z" * 300, "z" * 300 + "a"]


def maybe(value):
    return None if random.random() < 0.15 else value


def hot(count):
    return 0 if random.random() < 0.4 else random.randrange(count)


rows = [
    {
        "id": i,
        "k": maybe(hot(60) - 5),
        "s": random.choice(WORDS),
        "n": maybe(random.randrange(-(2**50), 2**50) >> hot(52)),
        "x": random.uniform(-1, 1) * 10.0 ** random.randrange(-30, 30),
        "tags": random.choices(WORDS[:4], k=random.randrange(3)),
    }
    for i in range(4000)
]
rows.append({"id": 4000, "k": 99, "s": "", "n": None, "x": 0.5, "tags": []})


def write(path, values):
    with Path(path).open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(v, separators=(",", ":"), ensure_ascii=False) + "\n" for v in values)


def order(key):
    return [order(part) for part in key] if isinstance(key, (list, tuple)) else (key is not None, key)


def groups(values, key):
    found = {}
    for value in values:
        found.setdefault(json.dumps(key(value)), []).append(value)
    return sorted(((key(group[0]), group) for group in found.values()), key=lambda pair: order(pair[0]))


def ns(group):
    return [r["n"] for r in group if r["n"] is not None]


def summary(group):
    n, xs = ns(group), [r["x"] for r in group]
    return [
        len(group),
        len(n),
        sum(n),
        math.fsum(xs),
        sum(n) / len(n) if n else None,
        min(n, default=None),
        max(r["tags"] for r in group),
        max(group, key=lambda r: r["s"])["id"],
        len(set(n)),
        [r["id"] for r in sorted(group, key=lambda r: order(r["n"]), reverse=True)[:3]],
        sorted([s, len(same)] for s, same in groups(group, lambda r: r["s"])),
    ]


def join(left, right, keeps_left, keeps_right):
    for side, kept in (left, keeps_left), (right, keeps_right):
        yield from (
            [None, [r["id"], None] if side is left else [None, r["id"]]]
            for r in side
            if kept and r["k"] is None
        )
    for key in sorted({r["k"] for r in left + right} - {None}):
        a, b = ([r["id"] for r in side if r["k"] == key] for side in (left, right))
        yield from ([key, [i, j]] for i in a or [None] * keeps_right for j in b or [None] * keeps_left)


by_k = groups(rows, lambda r: r["k"])
few = [r for r in rows if r["id"] % 400 == 0]
most = rows[:-1]
expected = {
    "summary": [[k, summary(g)] for k, g in by_k],
    "whole": [[k, [[r["id"] for r in g], float(statistics.median(r["id"] for r in g))]] for k, g in by_k],
    "groups": [[k, [r["id"] for r in g]] for k, g in groups(rows, lambda r: [r["tags"], r["s"], r["k"]])],
    "lengths": [[k, len(g), math.fsum(r["x"] for r in g)] for k, g in by_k],
    "distinct": [[k, len(set(ns(g)))] for k, g in by_k],
    "all_distinct": [len({tuple(r["tags"]) for r in rows})],
    "mixed": [
        [k, len(g), len({r["s"] for r in g}), max(g, key=lambda r: r["s"])["id"], len(set(ns(g)))]
        for k, g in by_k
    ],
    "mixed_over_nothing": [[0, None, 0]],
    "sorted": [r["id"] for r in sorted(rows, key=lambda r: order([r["s"], r["k"]]), reverse=True)],
    "first": [r["id"] for r in sorted(rows, key=lambda r: order(r["k"]), reverse=True)[:150]],
    "inner": join(most, few, False, False),
    "left": join(most, few, True, False),
    "right": join(few, most, False, True),
    "full": join(few, most, True, True),
    "viewed": [[r["id"], sum(other["s"] == r["s"] for other in rows)] for r in few],
}
write("rows.jsonl", rows)
Path("expected").mkdir()
for name, values in expected.items():
    write(f"expected/{name}", values)
