# Groups, combines, joins, sorts and views give what a model in Python does, whatever the threads, the size
# of the bundles and the memory. With the smallest bundles, the common key is too large for one.
python3 "$(dirname "${BASH_SOURCE[0]}")/model.py"
build p <<'BEAM'
type Row = {id: int, k: int?, s: string, n: int?, x: float, tags: list[string]}
let rows = ReadFromJson("rows.jsonl", Row)
transform Out(input, name) { input | WriteToJson(f"got/{name}") }

fn add(counts: dict[string, int], word: string, n: int) -> dict[string, int] {
  var result = counts
  result[word] = (result.get(word) ?? 0) + n
  return result
}
let none: dict[string, int] = dict()
let tally = CombineFn(
  create=none,
  add=(counts, r) => add(counts, r.s, 1),
  merge=(a, b) => {
    var both = a
    for (word, n) in b { both = add(both, word, n) }
    return both
  },
  extract=counts => zip(keys(counts), values(counts)),
)

rows
  | GroupBy(r => r.k, (Count(), Count(r => r.n), Sum(r => r.n), Sum(r => r.x), Mean(r => r.n), Min(r => r.n),
      Max(r => r.tags), Max(by=r => r.s), CountDistinct(r => r.n), Top(3, by=r => r.n), tally))
  | Map((k, c) => (k, (c.0, c.1, c.2, c.3, c.4, c.5, c.6, c.7.id, c.8, map(c.9, r => r.id), c.10)))
  | Out("summary")
rows | GroupBy(r => r.k, (ToList(r => r.id), Quantile(0.5, r => r.id))) | Out("whole")
rows | GroupBy(r => (r.tags, r.s, r.k)) | Map((k, rs) => (k, map(rs, r => r.id))) | Out("groups")
rows | Map(r => (r.k, r.x)) | GroupByKey() | Map((k, xs) => (k, len(xs), sum(xs))) | Out("lengths")
rows | Map(r => (r.k, r.n)) | CountDistinct.PerKey() | Out("distinct")
rows | CountDistinct.Globally(r => r.tags) | Out("all_distinct")
rows
  | GroupBy(r => r.k, {n: Count(), words: CountDistinct(r => r.s), last: Max(by=r => r.s), ns: CountDistinct(r => r.n)})
  | Map((k, c) => (k, c.n, c.words, c.last.id, c.ns))
  | Out("mixed")
rows
  | Filter(r => r.id < 0)
  | CombineGlobally((CountDistinct(r => r.k), Min(r => r.id), CountDistinct(r => r.s)))
  | Out("mixed_over_nothing")
rows | Sort(by=r => (r.s, r.k), reverse=true) | Map(r => r.id) | Out("sorted")
rows | Sort(by=r => r.k, reverse=true) | Limit(150) | Map(r => r.id) | Out("first")

let few = rows | Filter(r => r.id % 400 == 0)
let few_ids = few | Map(r => (r.k, r.id))
let most_ids = rows | Filter(r => r.id < 4000) | Map(r => (r.k, r.id))
(most_ids, few_ids) | Join() | Out("inner")
(most_ids, few_ids) | Join(how="left") | Out("left")
(few_ids, most_ids) | Join(how="right") | Out("right")
(few_ids, most_ids) | Join(how="full") | Out("full")

let by_word = rows | Map(r => (r.s, r.id)) | AsMultiMap()
few | Map(r => (r.id, len(by_word[r.s]))) | Out("viewed")
BEAM

for bundle in 7 1000 262144; do
  for flags in "--threads 1" "--threads 5 --memory 16M"; do
    BEAM_BUNDLE_SIZE=$bundle ./p $flags --temp-dir .
    diff -r expected got | head -c 2000
  done
done
