# Each failure exits 1 and gives the program's line, the step, the element and its place in the file.

build p <<'BEAM'
option mode: int
let lines = ReadFromText("in.txt")
lines | Filter(s => mode == 3) | "Step C" >> Map(s => int(s + (s == "4321" ? "x" : ""))) | Log()
lines | Filter(s => mode == 4) | "Step D" >> Map(s => int(s) * 4611686018427387) | Log()
lines | Filter(s => mode == 5) | "Step E" >> Map(s => 10 // (int(s) - 4321)) | Log()
lines | Filter(s => mode == 6) | "Step F" >> Map(s => 1.0 / (float(s) - 4321.0)) | Log()
lines | Filter(s => mode == 7) | "Step G" >> Map(s => [10, 20, 30][int(s)]) | Log()
lines | Filter(s => mode == 8) | "Step H" >> Map(s => len(s) + {"1": 1, "2": 2}[s]) | Log()
lines | Filter(s => mode == 9) | "Step I" >> Map(s => "12".find(s)!) | Log()
lines | Filter(s => mode == 10) | "Step J" >> Map(s => len(s) < 4 ? s : fail("too " + "wide")) | Log()
BEAM
steps=(- - - C D E F G H I J)
for mode in 3 4 5 6 7 8 9 10; do
  printf '1\n2\n' >in.txt
  exits 0 ./p --mode $mode
  printf '1\n2\n4321\n' >in.txt
  exits 1 ./p --mode $mode
  says_like "p\.beam:$mode\b"
  says "Step ${steps[mode]}"
  says 4321
  says_like 'in\.txt:3\b'
done
says 'too wide'
