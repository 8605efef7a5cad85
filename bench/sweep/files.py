"""Jobs for the readers and writers."""

import polars as pl
from polars import col

from bench.sweep import inputs
from bench.sweep.inputs import ESSAYS, EVENTS, FLOATS, FOREIGN_NOTES, LINKS, NOTES, QUOTED, SALES, WIDE
from bench.sweep.job import Job
from bench.sweep.shapes import PLACED, PRICE, compute, copy, total

JOBS = [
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
    total("european_read", inputs.EUROPEAN),
    total("tabs_crlf_read", inputs.TABS_CRLF),
    total("json_array_read", inputs.SALES_ARRAY),
    compute("time_format_read", inputs.LOCAL_TIMES, "hour(r.placed)", "hour(placed)", PLACED.dt.hour()),
    compute(
        "nulls_read",
        inputs.GAPS,
        "(r.user ?? 0, r.price ?? 0.0, r.paid ?? false)",
        "coalesce(user, 0), coalesce(price, 0), coalesce(paid, false)",
        *(col("user").fill_null(0), PRICE.fill_null(0), col("paid").fill_null(False)),
    ),
    Job("latin_1_read", inputs.LATIN_1, "Map(r => r)", "FROM rows", None),
    Job("utf_16_read", inputs.UTF_16, "Map(r => r)", "FROM rows", None),
    copy("times_to_json", SALES, "result.jsonl"),
]
