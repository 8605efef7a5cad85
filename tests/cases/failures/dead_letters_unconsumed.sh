# Failures must be consumed or bound to `_`.

cat >forgotten.beam <<'BEAM'
let (ok, bad) = Create("1", "x") | Map(int).with_exception_handling()
ok | Log()
BEAM
fails "$BEAMCC" forgotten.beam -o forgotten
says forgotten.beam:1: ': error: '

build discarded <<'BEAM'
let (ok, _) = Create("1", "x") | Map(int).with_exception_handling()
ok | Log()
BEAM
./discarded >got
holds got '1\n'
