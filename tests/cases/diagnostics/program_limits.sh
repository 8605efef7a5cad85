# At a limit a program is accepted; past it, the error names the limit.

partitions() { echo "Create(1) | Partition($1, n => 0) | Flatten() | Log()" >p.beam; }
partitions 4096; exits 0 "$BEAMCC" check p.beam
partitions 4097; exits 1 "$BEAMCC" check p.beam
says_like 'p\.beam:1:[0-9]+: error: .*(4,?096|[Pp]artition)'

fields() { echo "Create({$(seq -s ', ' -f 'f%g: 0' "$1")}) | Log()" >p.beam; }
fields 4096; exits 0 "$BEAMCC" check p.beam
fields 4097; exits 1 "$BEAMCC" check p.beam
says_like 'p\.beam:1:[0-9]+: error: .*(4,?096|field)'

steps() { echo "let xs = Create(1); for i in 0..$1 { xs | Log() }" >p.beam; }
steps 1000; exits 0 "$BEAMCC" check p.beam
steps 1000000000000; exits 1 timeout 8 "$BEAMCC" check p.beam
says_like 'error: .*(100,?000|[Ss]teps)'

megabytes() { python3 -c "print('Create(1) | Log()'); print(('#' * 1023 + '\n') * 1024 * $1)" >p.beam; }
megabytes 15; exits 0 "$BEAMCC" check p.beam
megabytes 17; exits 1 "$BEAMCC" check p.beam
says_like '16 ?MiB|16,?777,?216'

# Programs at a limit also build and run.
build wide <<<"GenerateSequence(7, 8) | Map(x => {$(seq -s ', ' -f 'f%g: x' 4096)}) | Log()"
exits 0 ./wide
grep -qF 'f4096: 7}' stdout
python3 -c "print('Create(1) | Map(x => { var c = 0\n' + 'for i in 0..x {' * 990 + 'c += 1' + '}' * 990 + '\nreturn c }) | Log()')" | build deep
equal "$(./deep)" 1
