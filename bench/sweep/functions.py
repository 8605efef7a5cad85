"""Jobs for the built-in functions and the language itself."""

from functools import reduce

import polars as pl
from polars import col

from bench.sweep import inputs
from bench.sweep.input import Input
from bench.sweep.inputs import ESSAYS, FLOATS, FOREIGN_NOTES, LINKS, NOTES, SALES
from bench.sweep.job import Job
from bench.sweep.shapes import PLACED, PRICE, TEXT, compute, matches

DEPTH = 100
CHOSEN = [f"item-{n:03}" for n in range(1, 800, 8)]
WORDS, NUMBERS = TEXT.str.split(" "), col("numbers")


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
        ("lower", "lower(r.text)", "lower(text)", TEXT.str.to_lowercase()),
        ("trim", "trim(r.text)", "trim(text)", TEXT.str.strip_chars()),
        ("words", "len(r.text.split())", "len(string_split(text, ' '))", WORDS.list.len()),
        (
            "find",
            f'len(r.text[: find(r.text, "{word}") ?? len(r.text)])',
            f"len(split_part(text, '{word}', 1))",
            TEXT.str.splitn(word, 2).struct[0].str.len_chars(),
        ),
        (
            "ends",
            f'r.text.starts_with("{word[0]}") or r.text.ends_with("{word}")',
            f"starts_with(text, '{word[0]}') OR ends_with(text, '{word}')",
            TEXT.str.starts_with(word[0]) | TEXT.str.ends_with(word),
        ),
    ]
    return [compute(prefix + name, source, beam, sql, polars) for name, beam, sql, polars in rows]


JOBS = [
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
    compute(
        "parse_text",
        inputs.SPELLED,
        "(int(r.id), float(r.price), try_int(r.mixed) ?? 0, try_float(r.mixed) ?? 0.5, bool(r.paid))",
        "id::BIGINT, price::DOUBLE, coalesce(try_cast(mixed AS BIGINT), 0),"
        " coalesce(try_cast(mixed AS DOUBLE), 0.5), paid::BOOL",
        *(col("id").cast(pl.Int64), PRICE.cast(pl.Float64)),
        col("mixed").cast(pl.Int64, strict=False).fill_null(0),
        col("mixed").cast(pl.Float64, strict=False).fill_null(0.5),
        col("paid") == "true",
    ),
    compute(
        "concatenate",
        SALES,
        'r.region + "/" + string(r.id) + "/" + string(r.price)',
        "region || '/' || id || '/' || price",
        pl.concat_str("region", "id", "price", separator="/"),
    ),
    compute(
        "arithmetic",
        SALES,
        "(abs(r.user - r.hot), max(r.user, r.hot) // 7, ceil(r.price), round(r.price * 1.1))",
        "abs(user - hot), greatest(user, hot) // 7, ceil(price)::BIGINT, round_even(price * 1.1, 0)::BIGINT",
        *((col("user") - col("hot")).abs(), pl.max_horizontal("user", "hot") // 7),
        *(PRICE.ceil().cast(pl.Int64), (PRICE * 1.1).round().cast(pl.Int64)),
    ),
    compute(
        "unix_time",
        SALES,
        "(to_unix(r.placed), from_unix(r.id * 977), weekday(r.placed + 36h))",
        "epoch(placed)::BIGINT, make_timestamp(id * 977000000), isodow(placed + INTERVAL 36 HOUR) - 1",
        *(PLACED.dt.epoch("s"), pl.from_epoch(col("id") * 977)),
        (PLACED + pl.duration(hours=36)).dt.weekday() - 1,
    ),
    compute(
        "to_json",
        SALES,
        "to_json({id: r.id, product: r.product})",
        "to_json({id: id, product: product})",
        pl.struct("id", "product").struct.json_encode(),
    ),
    compute(
        "hash",
        LINKS,
        "hash(r.url) != hash(r.seen)",
        "hash(url) != hash(seen)",
        col("url").hash() != col("seen").hash(),
    ),
    compute(
        "list_folds",
        inputs.LISTS,
        "(min(r.numbers), max(r.numbers), 7 in r.numbers, any(r.numbers.map(n => n > 990)))",
        "list_min(numbers), list_max(numbers), 7 IN numbers, list_bool_or([n > 990 for n in numbers])",
        *(NUMBERS.list.min(), NUMBERS.list.max(), NUMBERS.list.contains(7)),
        NUMBERS.list.eval(pl.element() > 990).list.any(),
    ),
    compute(
        "list_reshape",
        inputs.LISTS,
        "sum(reversed(sorted(r.numbers.filter(n => n % 3 > 0)))[:5])",
        "list_sum(list_reverse(list_sort([n for n in numbers if n % 3 > 0]))[:5])",
        NUMBERS.list.filter(pl.element() % 3 > 0).list.sort().list.reverse().list.head(5).list.sum(),
    ),
    compute(
        "list_zip",
        inputs.LISTS,
        "sum(zip(r.numbers, enumerate(r.numbers)).map((a, (i, b)) => a * b + i))",
        "list_sum(list_transform(numbers, lambda n, i: n * n + i - 1))",
        NUMBERS.list.eval(pl.element() * pl.element() + pl.int_range(pl.len())).list.sum(),
    ),
    Job(
        "stack_loop",
        ESSAYS,
        "Map(r => { var stack: list[string] = []\n"
        '  for w in r.text.split(" ") { stack.push(w); if len(w) < 4 { stack = stack[:-1] } }\n'
        "  return {n: len(stack)} })",
        "SELECT len([w for w in string_split(text, ' ') if len(w) >= 4]) FROM rows",
        lambda rows: rows.select(WORDS.list.filter(pl.element().str.len_chars() >= 4).list.len()),
    ),
]
