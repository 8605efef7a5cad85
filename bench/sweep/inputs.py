"""The generated inputs."""

from collections.abc import Callable

import numpy as np
import polars as pl

from bench.data import COUNTRIES, PRODUCTS, REGIONS, Columns
from bench.sweep.input import Dialect, Input

LATIN = "etaoinshrdlucmfwypETAO"
FOREIGN = "éüñåøçабвгдежзиклмнПРСТαβγδε日本語中文字"


def phrases(columns: Columns, alphabet: str, words: int) -> pl.Series:
    """Runs of words from a vocabulary of 20,000."""
    random = np.random.default_rng(0)
    letters = random.choice(list(alphabet), (20_000, 10))
    vocabulary = pl.Series(["".join(row[: random.integers(2, 10)]) for row in letters])
    chosen = vocabulary.gather(columns.random.integers(0, len(vocabulary), columns.rows * words))
    return chosen.reshape((columns.rows, words)).arr.join(" ")


def sales(c: Columns) -> pl.DataFrame:
    return pl.select(
        id=c.shuffled(c.rows),
        user=c.ints(0, c.rows // 4),
        hot=pl.Series(c.random.zipf(1.3, c.rows) % 1_000_000),
        region=c.choice(REGIONS),
        product=c.choice(PRODUCTS),
        price=c.prices(),
        placed=c.times("%Y-%m-%dT%H:%M:%S").str.to_datetime(time_unit="us"),
    )


def wide(c: Columns) -> pl.DataFrame:
    makers = (lambda: c.ints(0, 9_999), c.prices, lambda: c.choice(REGIONS))
    return pl.DataFrame({f"c{n}": makers[n % 3]() for n in range(300)})


def floats(c: Columns) -> pl.DataFrame:
    return pl.DataFrame({name: c.random.lognormal(0, 3, c.rows) for name in "xyz"})


def extremes(c: Columns) -> pl.DataFrame:
    return pl.DataFrame({name: c.random.lognormal(0, 100, c.rows) for name in "xyz"})


def documents(c: Columns) -> pl.DataFrame:
    return pl.select(json=pl.struct(sales(c).drop("placed")).struct.json_encode())


def quoted(c: Columns) -> pl.DataFrame:
    def cell() -> pl.Expr:
        return pl.format('{}, "{}"\n{}', *(phrases(c, LATIN, 2) for _ in range(3)))

    return pl.select(id=c.shuffled(c.rows), a=cell(), b=cell())


def links(c: Columns) -> pl.DataFrame:
    prefix = "https://www.example.com/catalogue/departments/home-and-garden/products"
    return pl.select(
        id=c.shuffled(c.rows),
        url=pl.format(prefix + "/{}?ref={}", c.ints(0, c.rows // 30), c.choice(REGIONS)),
        seen=c.times("%d/%b/%Y %H:%M:%S"),
    )


def notes(alphabet: str, words: int) -> Callable[[Columns], pl.DataFrame]:
    return lambda c: pl.select(id=c.shuffled(c.rows), text=phrases(c, alphabet, words))


def events(c: Columns) -> pl.DataFrame:
    def item() -> pl.Expr:
        return pl.struct(sku=c.choice(PRODUCTS), count=c.ints(1, 9))

    return pl.select(
        id=c.shuffled(c.rows),
        user=pl.struct(
            name=phrases(c, FOREIGN, 2), home=pl.struct(country=c.choice(COUNTRIES), zip=c.ints(1, 99_999))
        ),
        items=pl.concat_list(item(), item(), item()),
        note=pl.format('"{}"\n\t{}\\', phrases(c, LATIN, 3), phrases(c, LATIN, 3)),
    )


def gaps(c: Columns) -> pl.DataFrame:
    table = sales(c).select("user", "price", paid=c.ints(0, 1) == 1)
    return table.select(pl.when(c.ints(0, 3) > 0).then(name) for name in table.columns)


def spelled(c: Columns) -> pl.DataFrame:
    mixed = pl.when(c.ints(0, 1) == 1).then(pl.col("user").cast(pl.String)).otherwise("region")
    return sales(c).select("id", "price", mixed=mixed, paid=c.ints(0, 1) == 1).cast(pl.String)


def lists(c: Columns) -> pl.DataFrame:
    return pl.select(numbers=pl.concat_list(c.ints(0, 999) for _ in range(40)))


SALES = Input("sales.csv", sales, 500_000)
SALES_GZIP = Input("sales.csv.gz", sales, 500_000)
SALES_ZSTD = Input("sales.csv.zst", sales, 500_000)
SMALL_FILES = Input("sales", sales, 150_000, rows_per_file=50)
ALL_QUOTED = Input("all_quoted.csv", sales, 400_000, dialect=Dialect(write={"quote_style": "always"}))
WIDE_JSON = Input("wide.jsonl", wide, 8_000)
EXTREMES = Input("extremes.csv", extremes, 400_000)
DOCUMENTS = Input("documents.csv", documents, 250_000)
WIDE = Input("wide.csv", wide, 15_000)
FLOATS = Input("floats.csv", floats, 500_000)
QUOTED = Input("quoted.csv", quoted, 300_000)
LINKS = Input("links.csv", links, 250_000)
NOTES = Input("notes.csv", notes(LATIN, 10), 400_000)
ESSAYS = Input("essays.csv", notes(LATIN, 10_000), 400)
FOREIGN_NOTES = Input("foreign.csv", notes(FOREIGN, 10), 200_000)
EVENTS = Input("events.jsonl", events, 120_000)
SALES_ARRAY = Input("sales.json", sales, 250_000)
SPELLED = Input("spelled.csv", spelled, 500_000)
LISTS = Input("lists.jsonl", lists, 100_000)

COMMAS, TABS = {"separator": ";", "decimal_comma": True}, {"separator": "\t"}
EUROPEAN = Input(
    "european.csv", sales, 500_000, dialect=Dialect(COMMAS, COMMAS, "delim = ';', decimal_separator = ','")
)
TABS_CRLF = Input(
    "tabs.csv", sales, 500_000, dialect=Dialect(TABS | {"line_terminator": "\r\n"}, TABS, "delim = '\t'")
)
GAPS = Input(
    "gaps.csv",
    gaps,
    1_000_000,
    dialect=Dialect({"null_value": "NA"}, {"null_values": "NA"}, "nullstr = 'NA'"),
)
LOCAL_TIMES = Input("local.csv", sales, 500_000, dialect=Dialect(time_format="%d.%m.%Y %H:%M"))
LATIN_1 = Input("latin_1.csv", notes(LATIN + "éüñ", 10), 300_000, dialect=Dialect(encoding="latin1"))
UTF_16 = Input("utf_16.csv", notes(FOREIGN, 10), 200_000, dialect=Dialect(encoding="utf-16"))
