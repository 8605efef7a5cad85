# What has to fit in memory and does not is an error that names the step.
build group <<'BEAM'
GenerateSequence(0, 2_000_000) | Map(i => (0, i)) | "All" >> GroupByKey() | Log()
BEAM
fails ./group --memory 16M --temp-dir .
says All "the values of one key" "raise --memory"

build view <<'BEAM'
let all = GenerateSequence(0, 1_000_000) | Map(i => (i, i, i)) | "All" >> AsList()
Create(0) | Map(i => all[i]) | Log()
BEAM
fails ./view --memory 16M --temp-dir .
says All "this view does not fit in memory"

build singleton <<'BEAM'
let one = GenerateSequence(0, 1_000_000_000_000) | AsSingleton()
Create(0) | Map(i => i + one) | Log()
BEAM
fails ./singleton
says "exactly one element, but there are 1000 or more"
