"""The jobs: a name, an input, then the same work for beamcc, DuckDB and Polars."""

from functools import reduce

import polars as pl
from polars import col

from bench.sweep import inputs
from bench.sweep.inputs import ESSAYS, EVENTS, FLOATS, FOREIGN_NOTES, LINKS, NOTES, QUOTED, SALES, WIDE, Input
from bench.sweep.job import Job

TEXT, PRICE, PLACED = col("text"), col("price"), col("placed")
DEPTH = 100
CHOSEN = [f"item-{n:03}" for n in range(1, 800, 8)]


def copy(name: str, source: Input, output: str = "result.csv") -> Job:
    return Job(name, source, "Map(r => r)", "FROM rows", lambda rows: rows, output)


def compute(name: str, source: Input, beam: str, sql: str, *polars: pl.Expr) -> Job:
    """Writes the value of an expression, or of a tuple of them, for each row."""
    record = beam if len(polars) > 1 else f"{{value: {beam}}}"
    columns = [column.alias(f"v{n}") for n, column in enumerate(polars)]
    return Job(
        name, source, f"Map(r => {record})", f"SELECT {sql} FROM rows", lambda rows: rows.select(columns)
    )


def aggregate(name: str, source: Input, keys: str, combiner: str, sql: str, polars: pl.Expr) -> Job:
    key = ", ".join(f"{field}: r.{field}" for field in keys.split(", "))
    return Job(
        name,
        source,
        f"GroupBy(r => {{{key}}}, {combiner})",
        f"SELECT {keys}, {sql} FROM rows GROUP BY ALL",
        lambda rows: rows.group_by(keys.split(", ")).agg(value=polars),
    )


def matches(name: str, source: Input, pattern: str) -> Job:
    beam, sql = f'matches(r.text, r"{pattern}")', f"regexp_matches(text, '{pattern}')"
    return compute(name, source, beam, sql, TEXT.str.contains(pattern))


def total(name: str, source: Input) -> Job:
    return aggregate(name, source, "region", "Sum(r => r.price)", "sum(price)", PRICE.sum())


def sort(name: str, source: Input, key: str) -> Job:
    return Job(
        name,
        source,
        f"Map(r => {{id: r.id, key: r.{key}}}) | Sort(by=s => s.key)",
        f"SELECT id, {key} AS key FROM rows ORDER BY key",
        lambda rows: rows.select("id", key=key).sort("key"),
        ordered=("key",),
    )


FILES = [
    copy("wide_copy", WIDE),
    compute(
        "wide_pick", WIDE, "(r.c3, r.c151, r.c299)", "c3, c151, c299", col("c3"), col("c151"), col("c299")
    ),
    copy("long_text_copy", ESSAYS),
    copy("foreign_copy", FOREIGN_NOTES),
    copy("quoted_copy", QUOTED),
    copy("quoted_to_json", QUOTED, "result.jsonl"),
    copy("all_quoted_copy", inputs.ALL_QUOTED),
    total("all_quoted_read", inputs.ALL_QUOTED),
    copy("extreme_float_copy", inputs.EXTREMES),
    copy("float_copy", FLOATS),
    Job(
        "float_read",
        FLOATS,
        "CombineGlobally((Sum(r => r.x), Mean(r => r.y), Stddev(r => r.z)))",
        "SELECT sum(x), avg(y), stddev(z) FROM rows",
        lambda rows: rows.select(col("x").sum(), col("y").mean(), col("z").std()),
    ),
    total("small_files", inputs.SMALL_FILES),
    total("gzip_read", inputs.SALES_GZIP),
    total("zstd_read", inputs.SALES_ZSTD),
    copy("gzip_write", LINKS, "result.csv.gz"),
    copy("zstd_write", LINKS, "result.csv.zst"),
    Job("pipes", NOTES, "Map(r => r)", "FROM rows", None, piped=True),
    Job(
        "partition_1000",
        SALES,
        "let parts = rows | Map(r => {id: r.id, product: r.product}) | Partition(1000, s => s.id % 1000)\n"
        'for i in 0..1000 { parts[i] | WriteToCsv(f"out/parts/{i}.csv") }',
        "SELECT id, product, id % 1000 AS part FROM rows",
        lambda rows: rows.select("id", "product", part=col("id") % 1000),
        "parts",
    ),
    copy("json_wide_copy", inputs.WIDE_JSON, "result.jsonl"),
    compute("json_wide_pick", inputs.WIDE_JSON, "(r.c3, r.c299)", "c3, c299", col("c3"), col("c299")),
    copy("json_copy", EVENTS, "result.jsonl"),
    compute(
        "json_nested",
        EVENTS,
        "(r.user.home.zip, sum(r.items.map(i => i.count)))",
        "user.home.zip, list_sum([i.count for i in items])",
        col("user").struct["home"].struct["zip"],
        col("items").list.eval(pl.element().struct["count"]).list.sum(),
    ),
]


def text_jobs(prefix: str, source: Input, word: str) -> list[Job]:
    """The string built-ins, with `word` as the text to look for."""
    rows = [
        ("upper", "upper(r.text)", "upper(text)", TEXT.str.to_uppercase()),
        ("slice", "r.text[5:len(r.text) - 5]", "text[6:-6]", TEXT.str.slice(5, TEXT.str.len_chars() - 10)),
        (
            "contains",
            f'"{word}" in r.text',
            f"contains(text, '{word}')",
            TEXT.str.contains(word, literal=True),
        ),
        (
            "replace",
            f'replace(r.text, "{word}", "_")',
            f"replace(text, '{word}', '_')",
            TEXT.str.replace_all(word, "_", literal=True),
        ),
        (
            "split_sort",
            'r.text.split(" ").sorted().join("-")',
            "array_to_string(list_sort(string_split(text, ' ')), '-')",
            TEXT.str.split(" ").list.sort().list.join("-"),
        ),
        (
            "find_all",
            rf'len(find_all(r.text, r"{word[0]}\pL+"))',
            rf"len(regexp_extract_all(text, '{word[0]}\pL+'))",
            TEXT.str.extract_all(rf"{word[0]}\pL+").list.len(),
        ),
    ]
    return [compute(prefix + name, source, beam, sql, polars) for name, beam, sql, polars in rows]


BUILT_INS = [
    *text_jobs("", NOTES, "et"),
    *text_jobs("foreign_", FOREIGN_NOTES, "жз"),
    *text_jobs("long_", ESSAYS, "eta")[2:5],
    matches("matches_choice", NOTES, "(tea|oat|rye)[a-z]* [A-Z]"),
    matches("matches_any_case", NOTES, "(?i)error|warn|fatal"),
    matches("matches_suffix", NOTES, "[a-z]+ing"),
    matches("matches_gaps", NOTES, ".*tea.*oat.*"),
    matches("matches_classes", NOTES, "[A-Z][a-z]{3} [a-z]+ [A-Z]{2}"),
    matches("matches_foreign", FOREIGN_NOTES, r"\pL+жз\pL* "),
    compute(
        "in_list",
        SALES,
        f"r.product in {CHOSEN}",
        f"product IN {CHOSEN}",
        col("product").is_in(CHOSEN),
    ),
    compute(
        "parse_json",
        inputs.DOCUMENTS,
        "parse_json(r.json, {user: int}).user",
        "json ->> 'user'",
        col("json").str.json_decode(pl.Struct({"user": pl.Int64})).struct["user"],
    ),
    Job(
        "character_loop",
        ESSAYS,
        'Map(r => { var n = 0; for i in 0..len(r.text) { if r.text[i] == "e" { n += 1 } }; return {n: n} })',
        "SELECT len([c for c in string_split(text, '') if c = 'e']) FROM rows",
        lambda rows: rows.select(TEXT.str.split("").list.count_matches("e")),
    ),
    compute(
        "dict_keys",
        ESSAYS,
        'dict(r.text.split(" ").map(w => (w, true))).keys().join("-")',
        "array_to_string(list_sort(list_distinct(string_split(text, ' '))), '-')",
        TEXT.str.split(" ").list.unique().list.sort().list.join("-"),
    ),
    compute(
        "replace_all",
        LINKS,
        r'replace_all(r.url, r"[0-9]+", "N")',
        "regexp_replace(url, '[0-9]+', 'N', 'g')",
        col("url").str.replace_all("[0-9]+", "N"),
    ),
    compute(
        "captures",
        LINKS,
        'captures(r.url, r"ref=([a-z]+)")',
        "regexp_extract(url, 'ref=([a-z]+)', 1)",
        col("url").str.extract("ref=([a-z]+)"),
    ),
    compute(
        "format",
        SALES,
        'f"{r.region}/{r.id:08}/{r.price:.2f}"',
        "format('{}/{:08}/{:.2f}', region, id, price)",
        pl.format("{}/{}/{}", "region", col("id").cast(pl.String).str.zfill(8), PRICE.cast(pl.Decimal(9, 2))),
    ),
    Job(
        "string_loop",
        ESSAYS,
        'Map(r => { var s = ""; for w in r.text.split(" ") { s += w[:2] + "." }; return {s: s} })',
        "SELECT array_to_string([w[:2] || '.' for w in string_split(text, ' ')], '') FROM rows",
        lambda rows: rows.select(TEXT.str.split(" ").list.eval(pl.element().str.head(2) + ".").list.join("")),
    ),
    Job(
        "dict_loop",
        ESSAYS,
        "Map(r => { var seen: dict[string, bool] = dict()\n"
        '  for w in r.text.split(" ") { seen[w] = true }; return {n: len(seen)} })',
        "SELECT list_unique(string_split(text, ' ')) FROM rows",
        lambda rows: rows.select(TEXT.str.split(" ").list.n_unique()),
    ),
    compute(
        "time_parse",
        LINKS,
        'timestamp(r.seen, "%d/%b/%Y %H:%M:%S")',
        "strptime(seen, '%d/%b/%Y %H:%M:%S')",
        col("seen").str.to_datetime("%d/%b/%Y %H:%M:%S", cache=False),
    ),
    compute(
        "time_print",
        SALES,
        'format_time(r.placed, "%a %d %B %Y, %H:%M")',
        "strftime(placed, '%a %d %B %Y, %H:%M')",
        PLACED.dt.strftime("%a %d %B %Y, %H:%M"),
    ),
    compute(
        "time_parts",
        SALES,
        "(year(r.placed), day(r.placed), hour(r.placed), truncate(r.placed, 1h))",
        "year(placed), day(placed), hour(placed), date_trunc('hour', placed)",
        *(PLACED.dt.year(), PLACED.dt.day(), PLACED.dt.hour(), PLACED.dt.truncate("1h")),
    ),
    compute(
        "math",
        FLOATS,
        "(round(sqrt(r.x) + log(r.y), 3), floor(pow(r.z, 0.3) * exp(-r.x)))",
        "round(sqrt(x) + ln(y), 3), floor(pow(z, 0.3) * exp(-x))::BIGINT",
        (col("x").sqrt() + col("y").log()).round(3),
        (col("z").pow(0.3) * (-col("x")).exp()).floor().cast(pl.Int64),
    ),
    Job(
        "deep",
        SALES,
        "Map(r => r.id)"
        + "".join(f" | Map(n => (n * 3 + {i}) % 1000003)" for i in range(DEPTH))
        + " | Map(n => {n: n})",
        "SELECT " + reduce(lambda n, i: f"({n} * 3 + {i}) % 1000003", range(DEPTH), "id") + " FROM rows",
        lambda rows: rows.select(reduce(lambda n, i: (n * 3 + i) % 1000003, range(DEPTH), col("id"))),
    ),
]

KEYED = [
    aggregate("composite_key", SALES, "region, product, hot", "Count()", "count(*)", pl.len()),
    aggregate("long_key", LINKS, "url", "Count()", "count(*)", pl.len()),
    aggregate("skew", SALES, "hot", "Sum(r => r.price)", "sum(price)", PRICE.sum()),
    aggregate("max_text", LINKS, "seen", "Max(r => r.url)", "max(url)", col("url").max()),
    aggregate(
        "count_distinct",
        SALES,
        "region",
        "CountDistinct(r => r.user)",
        "count(DISTINCT user)",
        col("user").n_unique(),
    ),
    aggregate("median", SALES, "product", "Quantile(0.5, r => r.price)", "median(price)", PRICE.median()),
    Job(
        "global_median",
        FLOATS,
        "Quantile.Globally(0.5, r => r.x) | Map(x => {x: x})",
        "SELECT median(x) FROM rows",
        lambda rows: rows.select(col("x").median()),
    ),
    Job(
        "distinct_text",
        NOTES,
        "Map(r => {text: r.text}) | Distinct()",
        "SELECT DISTINCT text FROM rows",
        lambda rows: rows.select("text").unique(),
    ),
    Job(
        "distinct",
        SALES,
        "Map(r => {user: r.user}) | Distinct()",
        "SELECT DISTINCT user FROM rows",
        lambda rows: rows.select("user").unique(),
    ),
    Job(
        "top_per_key",
        SALES,
        "Map(r => (r.user, r.price)) | Top.PerKey(3) | Map((user, top) => (user, sum(top)))",
        "SELECT user, list_sum(max(price, 3)) FROM rows GROUP BY ALL",
        lambda rows: rows.group_by("user").agg(PRICE.top_k(3).sum()),
    ),
    Job(
        "top",
        SALES,
        "Map(r => {id: r.id, product: r.product}) | Top.Globally(1000, by=s => s.id) | FlatMap(top => top)",
        "SELECT id, product FROM rows ORDER BY id DESC LIMIT 1000",
        lambda rows: rows.select("id", "product").top_k(1000, by="id"),
    ),
    Job(
        "group_skew",
        SALES,
        'Map(r => (r.hot, r.region)) | GroupByKey() | Map((hot, all) => (hot, len(all.join(","))))',
        "SELECT hot, len(string_agg(region, ',')) FROM rows GROUP BY ALL",
        lambda rows: rows.group_by("hot").agg(col("region").str.join(",").str.len_chars()),
    ),
    Job(
        "cogroup",
        SALES,
        "let all = (rows | Map(r => (r.user, r.price)), rows | Map(r => (r.hot, r.price))) | CoGroupByKey()\n"
        "all | Map((key, (a, b)) => (key, len(a), len(b)))",
        "SELECT key, coalesce(len(a), 0), coalesce(len(b), 0)"
        " FROM (SELECT user AS key, list(price) AS a FROM rows GROUP BY ALL)"
        " FULL JOIN (SELECT hot AS key, list(price) AS b FROM rows GROUP BY ALL) USING (key)",
        lambda rows: (
            rows.group_by(key="user")
            .agg(a=PRICE)
            .join(rows.group_by(key="hot").agg(b=PRICE), on="key", how="full", coalesce=True)
            .with_columns(col("a", "b").list.len().fill_null(0))
        ),
    ),
    Job(
        "join",
        SALES,
        "let pairs = (rows | Map(r => (r.user, r.price)), rows | Map(r => (r.id, r.region))) | Join()\n"
        "pairs | Values()",
        "SELECT a.price, b.region FROM rows a JOIN rows b ON a.user = b.id",
        lambda rows: rows.select("price", id="user").join(rows.select("id", "region"), on="id").drop("id"),
    ),
    Job(
        "side_input",
        SALES,
        "let regions = rows | Map(r => (r.id, r.region)) | AsDict()\n"
        "rows | Map(r => (r.price, regions[r.user]))",
        "SELECT a.price, b.region FROM rows a JOIN rows b ON a.user = b.id",
        lambda rows: rows.select("price", id="user").join(rows.select("id", "region"), on="id").drop("id"),
    ),
    sort("sort_long_key", LINKS, "url"),
    sort("sort_text", NOTES, "text"),
    sort("sort_skew", SALES, "hot"),
]

JOBS = [*FILES, *BUILT_INS, *KEYED]
