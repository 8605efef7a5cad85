"""Generates the input files, each from a fixed seed."""

import gzip
import shutil
from collections.abc import Callable, Sequence
from datetime import datetime
from pathlib import Path

import numpy as np
import polars as pl

ORDERS = 4_000_000
CUSTOMERS = 1_000_000
KNOWN_CUSTOMERS = 900_000
EVENTS = 2_000_000
REQUESTS = 1_000_000
DICTIONARY = Path("/usr/share/dictd/gcide.dict.dz")

REGIONS = ["north", "south", "east", "west", "central", "coast", "hills", "lakes", "plain", "delta"]
# One name in 50 holds a comma, so its cell is quoted.
PRODUCTS = [f"item-{n:03}" if n % 50 else f"item-{n:03}, XL" for n in range(800)]
COUNTRIES = [first + second for first in "ABCDEFGHIJ" for second in "KLMNO"]
AGENTS = [
    "Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0",
    "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/126.0",
    "curl/8.5.0",
]


class Columns:
    """Makes columns of independent, uniformly random values."""

    def __init__(self, rows: int, seed: int) -> None:
        self.rows = rows
        self.random = np.random.default_rng(seed)

    def ints(self, low: int, high: int) -> pl.Series:
        return pl.Series(self.random.integers(low, high, self.rows, endpoint=True))

    def shuffled(self, count: int) -> pl.Series:
        return pl.Series(self.random.permutation(count))

    def choice(self, values: Sequence[str]) -> pl.Series:
        return pl.Series(values).gather(self.ints(0, len(values) - 1))

    def prices(self) -> pl.Series:
        return (self.ints(100, 49_999) / 100).round(2)

    def times(self, pattern: str) -> pl.Expr:
        offsets = pl.duration(seconds=pl.lit(self.ints(0, 30 * 86_400 - 1)))
        return (pl.lit(datetime(2026, 1, 1)) + offsets).dt.strftime(pattern)


def customer_names(numbers: pl.Series) -> pl.Series:
    return "c" + numbers.cast(pl.String).str.zfill(6)


def order_table() -> pl.DataFrame:
    columns = Columns(ORDERS, seed=1)
    return pl.select(
        id=pl.int_range(1, ORDERS + 1),
        customer=customer_names(columns.shuffled(ORDERS) % CUSTOMERS),
        region=columns.choice(REGIONS),
        product=columns.choice(PRODUCTS),
        quantity=columns.ints(1, 20),
        price=columns.prices(),
        status=columns.choice(["paid", "shipped", "pending", "cancelled"]),
        placed=columns.times("%Y-%m-%dT%H:%M:%S"),
    )


def orders(path: Path) -> None:
    order_table().write_csv(path, float_precision=2)


def dirty_orders(path: Path) -> None:
    spoiled = Columns(ORDERS, seed=2).ints(1, 10) == 1
    quantity = pl.when(spoiled).then(pl.lit("some")).otherwise(pl.col("quantity").cast(pl.String))
    order_table().with_columns(quantity=quantity).write_csv(path, float_precision=2)


def compressed_orders(path: Path) -> None:
    with ensure(path.parent, "orders.csv").open("rb") as plain, gzip.GzipFile(path, "wb", 6, mtime=0) as out:
        shutil.copyfileobj(plain, out)


def large_orders(path: Path) -> None:
    header, _, rows = ensure(path.parent, "orders.csv").read_bytes().partition(b"\n")
    with path.open("wb") as out:
        out.writelines([header + b"\n", *[rows] * 8])


def customers(path: Path) -> None:
    columns = Columns(KNOWN_CUSTOMERS, seed=3)
    pl.select(
        customer=customer_names(columns.shuffled(CUSTOMERS).head(KNOWN_CUSTOMERS)),
        segment=columns.choice([f"segment-{n:02}" for n in range(40)]),
    ).write_csv(path)


def events(path: Path) -> None:
    columns = Columns(EVENTS, seed=4)
    tags = ["new", "sale", "web", "app", "ad", "eu"]
    pl.select(
        id=pl.int_range(1, EVENTS + 1),
        kind=columns.choice(["view", "click", "cart", "buy"]),
        user=pl.struct(id=columns.ints(1, CUSTOMERS), country=columns.choice(COUNTRIES)),
        url="https://example.com/p/" + columns.ints(1, 999).cast(pl.String),
        tags=pl.concat_list(columns.choice(tags), columns.choice(tags)).list.head(pl.lit(columns.ints(1, 2))),
        amount=columns.prices(),
    ).write_ndjson(path)


def access_log(path: Path) -> None:
    columns = Columns(REQUESTS, seed=5)
    line = pl.format(
        '10.{}.{}.{} - - [{} +0000] "{} /{}/{} HTTP/1.1" {} {} "https://example.com/p/{}" "{}"',
        *(columns.ints(0, 255) for _ in range(3)),
        columns.times("%d/%b/%Y:%H:%M:%S"),
        columns.choice(["GET"] * 7 + ["POST", "PUT", "HEAD"]),
        columns.choice(["products", "images", "api/v1/orders", "search"]),
        columns.ints(1, 99_999),
        columns.choice(["200"] * 6 + ["301", "304", "404", "500"]),
        columns.ints(100, 99_999),
        columns.ints(1, 999),
        columns.choice(AGENTS),
    )
    pl.select(line).write_csv(path, include_header=False, quote_style="never")


def text(path: Path) -> None:
    # The dictionary holds a few bytes that are not UTF-8, which every contender would refuse.
    path.write_bytes(gzip.decompress(DICTIONARY.read_bytes()).decode(errors="replace").encode() * 4)


GENERATORS: dict[str, Callable[[Path], None]] = {
    "orders.csv": orders,
    "orders.csv.gz": compressed_orders,
    "dirty_orders.csv": dirty_orders,
    "large_orders.csv": large_orders,
    "customers.csv": customers,
    "events.jsonl": events,
    "access.log": access_log,
    "text.txt": text,
}


def ensure(folder: Path, name: str) -> Path:
    """The named file, generated on first use."""
    path = folder / name
    if not path.exists():
        print(f"generating {path}", flush=True)
        folder.mkdir(parents=True, exist_ok=True)
        partial = folder / f"{name}.partial"
        GENERATORS[name](partial)
        partial.rename(path)
    return path
