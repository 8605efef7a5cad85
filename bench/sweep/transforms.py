"""Jobs for the transforms."""

import polars as pl
from polars import col

from bench.sweep.inputs import FLOATS, LINKS, NOTES, SALES
from bench.sweep.job import Job
from bench.sweep.shapes import PLACED, PRICE, TEXT, aggregate, sort

JOBS = [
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
    aggregate("stddev", SALES, "product", "Stddev(r => r.price)", "stddev(price)", PRICE.std()),
    aggregate("user_median", SALES, "user", "Quantile(0.5, r => r.price)", "median(price)", PRICE.median()),
    aggregate("min_text", SALES, "user", "Min(r => r.product)", "min(product)", col("product").min()),
    Job(
        "max_by",
        SALES,
        "Map(r => {user: r.user, id: r.id, product: r.product})\n"
        "  | GroupBy(s => s.user, Max(by=s => s.id)) | Map((user, s) => (user, s.product))",
        "SELECT user, arg_max(product, id) FROM rows GROUP BY ALL",
        lambda rows: rows.group_by("user").agg(col("product").max_by("id")),
    ),
    Job(
        "reduce",
        SALES,
        "Map(r => (r.user, r.id)) | CombinePerKey((a, b) => a + b)",
        "SELECT user, sum(id) FROM rows GROUP BY ALL",
        lambda rows: rows.group_by("user").agg(col("id").sum()),
    ),
    Job(
        "combine_fn",
        SALES,
        "Map(r => (r.user, r.id)) | CombinePerKey(\n"
        "  CombineFn(create=(0, 0), add=(a, n) => (a.0 + n, a.1 + 1),\n"
        "  merge=(a, b) => (a.0 + b.0, a.1 + b.1), extract=a => a.0 / a.1))",
        "SELECT user, avg(id) FROM rows GROUP BY ALL",
        lambda rows: rows.group_by("user").agg(col("id").mean()),
    ),
    Job(
        "to_list",
        SALES,
        "Map(r => (r.user, r.id)) | ToList.PerKey() | Map((user, ids) => (user, max(ids)))",
        "SELECT user, list_max(list(id)) FROM rows GROUP BY ALL",
        lambda rows: rows.group_by("user").agg("id").with_columns(col("id").list.max()),
    ),
    Job(
        "sort_limit",
        SALES,
        "Map(r => {id: r.id, product: r.product}) | Sort(by=s => s.id, reverse=true) | Limit(50000)",
        "SELECT id, product FROM rows ORDER BY id DESC LIMIT 50000",
        lambda rows: rows.select("id", "product").top_k(50_000, by="id"),
    ),
    Job(
        "flatten",
        SALES,
        "let both = (rows | Map(r => (r.id, r.region)), rows | Map(r => (r.user, r.product))) | Flatten()\n"
        "both",
        "SELECT id, region FROM rows UNION ALL SELECT user, product FROM rows",
        lambda rows: pl.concat([rows.select("id", "region"), rows.select(id="user", region="product")]),
    ),
    Job(
        "flat_map",
        NOTES,
        'ParDo(r => { for w in r.text.split(" ") { emit (r.id, w) } })',
        "SELECT id, unnest(string_split(text, ' ')) FROM rows",
        lambda rows: rows.select("id", TEXT.str.split(" ")).explode("text"),
    ),
    Job(
        "small_join",
        SALES,
        "let means = rows | GroupBy(r => r.product, Max(r => r.price))\n"
        "(rows | Map(r => (r.product, r.id)), means) | Join() | Values()",
        "SELECT id, top FROM rows"
        " JOIN (SELECT product, max(price) AS top FROM rows GROUP BY ALL) USING (product)",
        lambda rows: rows.join(rows.group_by("product").agg(top=PRICE.max()), on="product").select(
            "id", "top"
        ),
    ),
    Job(
        "singleton",
        SALES,
        "let top = rows | Max.Globally(r => r.price) | AsSingleton()\nrows | Map(r => (r.id, r.price / top))",
        "SELECT id, price / (SELECT max(price) FROM rows) FROM rows",
        lambda rows: rows.select("id", PRICE / PRICE.max()),
    ),
    Job(
        "in_view",
        SALES,
        "let users = rows | Map(r => r.user) | AsList()\n"
        "rows | Filter(r => r.id in users) | Map(r => {id: r.id})",
        "SELECT id FROM rows WHERE id IN (SELECT user FROM rows)",
        lambda rows: rows.select("id").join(rows.select(id="user"), on="id", how="semi"),
    ),
    Job(
        "text_lookup",
        LINKS,
        "let ids = rows | GroupBy(r => r.seen, Max(r => r.id)) | AsDict()\n"
        "rows | Map(r => (r.id, ids[r.seen]))",
        "SELECT id, max(id) OVER (PARTITION BY seen) FROM rows",
        lambda rows: rows.select("id", last=col("id").max().over("seen")),
    ),
    Job(
        "multimap",
        SALES,
        "let ids = rows | Map(r => (r.user, r.id)) | AsMultiMap()\nrows | Map(r => (r.id, sum(ids[r.user])))",
        "SELECT id, sum(id) OVER (PARTITION BY user) FROM rows",
        lambda rows: rows.select("id", total=col("id").sum().over("user")),
    ),
    Job(
        "sliding",
        SALES,
        "WithTimestamps(r => r.placed) | WindowInto(SlidingWindows(1h, 10m))\n"
        "  | GroupBy(r => r.region, Count()) | Map((region, n) => (window_start(), region, n))",
        "SELECT time_bucket(INTERVAL 10 MINUTE, placed) - INTERVAL (10 * k) MINUTE, region, count(*)"
        " FROM rows, range(6) AS ks(k) GROUP BY ALL",
        lambda rows: (
            rows.select("region", PLACED.dt.truncate("10m"), k=list(range(0, 60, 10)))
            .explode("k")
            .group_by(PLACED - pl.duration(minutes="k"), "region")
            .len()
        ),
    ),
    Job(
        "state",
        SALES,
        "let timed = rows | WithTimestamps(r => from_unix(r.id)) | Map(r => (r.user, r.id))\n"
        "dofn Running() { state total: int = 0\n"
        "  fn process(e: (int, int)) { total += e.1; emit (e.1, total) } }\n"
        "timed | ParDo(Running())",
        "SELECT id, sum(id) OVER (PARTITION BY user ORDER BY id) FROM rows",
        lambda rows: rows.select("id", total=col("id").cum_sum().over("user", order_by="id")),
    ),
]
