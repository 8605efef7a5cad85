# Jobs with several times more data than --memory, which give the right answer and leave no files.
mkdir spill
build p <<'BEAM'
let xs = GenerateSequence(0, 1_000_000)
let few = Create((7, 1), (7, 2), (10, 3))
let hot = xs | Map(i => (i % 10 == 0 ? i : 7, f"the value of element number {i}"))
let nulls = hot | Map((k, v) => (k == 7 ? null : k, v))

transform Tally(pairs, name) {
  pairs | CombineGlobally((Count(), CountDistinct())) | WriteToText(name)
}
(few, hot) | Join() | Tally("hot")
(nulls, few) | Join(how="full") | Tally("nulls")
xs | Sort(reverse=true) | Limit(2) | WriteToText("first")
xs | Sort(reverse=true) | Limit(900_000) | Min.Globally() | WriteToText("many_first")
BEAM
(ulimit -n 32 && ./p --memory 16M --threads 8 --temp-dir spill)
holds hot '(1800001, 1800001)\n'
holds nulls '(1000002, 1000002)\n'
holds first '999999\n999998\n'
holds many_first '100000\n'
equal "$(ls -A spill)" ""

fails ./p --memory 16M --temp-dir p.beam/folder
says "p.beam/folder"
