# Every windowing with every kind of grouping, against a Python model: as a batch, as a stream that is in order,
# and as a shuffled stream with a max_delay that covers it.
build p <<'BEAM'
option delay: duration = 0s
type Event = {at: int, key: string, n: int}

dofn Batches() {
  state held: list[int] = []
  state counts: dict[int, int] = dict()
  state trail: string = ""
  fn process(e: (string, int)) {
    held.push(e.1)
    counts[e.1 % 3] = (counts.get(e.1 % 3) ?? 0) + 1
    trail += string(e.1 % 10)
    set_timer(event_time() + 9s)
  }
  fn on_timer(key: string) {
    emit (key, to_unix(event_time()), held, counts.values(), trail)
    held = []
    counts = dict()
    trail = ""
  }
}

transform Save(input, name: string) {
  input | Map(e => (to_unix(window_start()), to_unix(window_end()), e)) | WriteToJson(f"got/{name}")
}

transform Groupings(pairs, name: string) {
  let smallest = CombineFn(create=[9999], add=(xs, n) => sorted(xs + [n])[:2], merge=(a, b) => sorted(a + b)[:2])
  let (even, odd) = pairs | Partition(2, p => p.1 % 2)
  pairs | GroupByKey() | Map((key, ns) => (key, sorted(ns))) | Save(f"{name}.group")
  pairs | CombinePerKey((Count(), Sum(), Max(), Mean())) | Save(f"{name}.flat")
  pairs | CombinePerKey((Top(2), smallest, Min(n => string(n)))) | Save(f"{name}.deep")
  pairs | CombinePerKey((Quantile(0.5), CountDistinct(n => n % 4))) | Save(f"{name}.whole")
  pairs | Values() | Sum.Globally() | Save(f"{name}.global")
  pairs | Values() | Sort(reverse=true) | Limit(2) | Save(f"{name}.top")
  (even, odd) | CoGroupByKey() | Map((key, (a, b)) => (key, len(a), len(b))) | Save(f"{name}.sides")
  pairs | Count.PerKey() | Values() | WindowInto(FixedWindows(100s)) | Sum.Globally() | Save(f"{name}.again")
}

transform Stateful(pairs, name: string) {
  let batches = pairs | ParDo(Batches())
  batches | Save(f"{name}.state")
  batches | Sum.Globally(batch => len(batch.2)) | Save(f"{name}.released") # some timers are after their window's end
}

let pairs = ReadFromCsv("-", Event) | WithTimestamps(e => from_unix(e.at), max_delay=delay) | Map(e => (e.key, e.n))
pairs | WindowInto(FixedWindows(20s, offset=-7s)) | Groupings("fixed")
pairs | WindowInto(SlidingWindows(25s, 10s)) | Groupings("sliding")
pairs | WindowInto(Sessions(6s)) | Groupings("sessions")
pairs | WindowInto(FixedWindows(20s, offset=-7s)) | Stateful("fixed")
pairs | WindowInto(SlidingWindows(25s, 10s)) | Stateful("sliding")
BEAM

cat >model.py <<'PYTHON'
import json, random, statistics, subprocess, shutil
from collections import Counter, defaultdict

def fixed(t, size=20, offset=-7): return [(s := t - (t - offset) % size, s + size)]
def sliding(t): return [(s, s + 25) for s in range(t - 24, t + 1) if s % 10 == 0]

def groups(events, assign, per_key=True):
    found, last = defaultdict(list), {}
    for t, key, n in sorted(events, key=lambda e: e[0]):
        key = key if per_key else ""
        if assign:
            for start, end in assign(t): found[end, key, start].append((t, n))
            continue
        old = last.get(key)
        joins = old and t < old[0]
        last[key] = (t + 6, key, old[2] if joins else t)
        found[last[key]] = (found.pop(old) if joins else []) + [(t, n)]
    return [(start, end, key, items) for (end, key, start), items in sorted(found.items())]

def batches(key, items):
    held = []
    for (t, n), (later, _) in zip(items, items[1:] + [(10**9, 0)]):
        held.append(n)
        if later >= t + 9:
            counts = [c for _, c in sorted(Counter(n % 3 for n in held).items())]
            yield [key, t + 9, held, counts, "".join(str(n % 10) for n in held)]
            held = []

PER_KEY = {
    "group": lambda ns: [sorted(ns)],
    "flat": lambda ns: [[len(ns), sum(ns), max(ns), sum(ns) / len(ns)]],
    "deep": lambda ns: [[sorted(ns)[::-1][:2], sorted(ns + [9999])[:2], min(map(str, ns))]],
    "whole": lambda ns: [[statistics.median(ns), len({n % 4 for n in ns})]],
    "sides": lambda ns: [sum(n % 2 == 0 for n in ns), sum(n % 2 for n in ns)],
}

def answers(events, assign):
    keyed, whole = groups(events, assign), groups(events, assign, False)
    for name, f in PER_KEY.items():
        yield name, [[s, e, [key, *f([n for _, n in items])]] for s, e, key, items in keyed]
    yield "global", [[s, e, sum(n for _, n in items)] for s, e, _, items in whole]
    yield "top", [[s, e, n] for s, e, _, items in whole for n in sorted(n for _, n in items)[::-1][:2]]
    counts = [(e - 1, "", len(items)) for _, e, _, items in keyed]
    yield "again", [[s, e, sum(n for _, n in items)] for s, e, _, items in groups(counts, lambda t: fixed(t, 100, 0))]
    if assign:
        yield "released", [[s, e, len(items)] for s, e, _, items in whole]
        yield "state", sorted([s, e, batch] for s, e, key, items in keyed for batch in batches(key, items))

def check(events, *flags):
    shutil.rmtree("got", ignore_errors=True)
    text = "at,key,n\n" + "".join(f"{t},{key},{n}\n" for t, key, n in events)
    subprocess.run(["./p", *flags], input=text, text=True, check=True)
    for windows, assign in ("fixed", fixed), ("sliding", sliding), ("sessions", None):
        for name, expected in answers(events, assign):
            got = [json.loads(line) for line in open(f"got/{windows}.{name}")]
            assert (sorted(got) if name == "state" else got) == expected, (windows, name, flags)

random.seed(1)
events = [(random.randrange(-6000, 6000), random.choice(["", "a", "ab", "a key of several words"]),
           random.randrange(1000)) for _ in range(6000)]
check(events, "--threads=4")
check(sorted(events, key=lambda e: e[0]), "--streaming")
check(sorted(events, key=lambda e: e[0] + random.randrange(30)), "--streaming", "--delay=30s")
check(events, "--streaming", "--delay=1d")
PYTHON
python3 model.py
