# with_resource_hints is checked at the start, before anything is written.

build p <<'BEAM'
option ram: string
let (ns, _) = Create("1", "x") | Map(int).with_resource_hints(min_ram="1MiB").with_exception_handling()
ns | Sum.Globally().with_resource_hints(min_ram=ram) | WriteToText("out/sum.txt")
BEAM
fails ./p --ram 900TiB
says_like '^p.beam:3: error: this step asks for min_ram=900TiB, but only [0-9]+ MiB'
fails ./p --ram lots
says 'p.beam:3: error: `min_ram=` needs a size such as 6GiB, not "lots"'
absent out
exits 0 ./p --ram 16MB
holds out/sum.txt '1\n'
says 'warning: Map (line 2): 1 of 2 elements failed'
