# 137 failures in 548 is exactly a quarter and passes; 138 does not. Expected: a run of Beam 2.60 for that boundary.

build p <<'BEAM'
let (ok, _) = ReadFromText("in.txt") | Map(int).with_exception_handling(threshold=0.25)
ok | WriteToText("ok.txt")
BEAM
{ seq -f 'bad<%g>' 137; seq 411; } >in.txt
./p 2>stderr
says 137
seq 411 >want
same ok.txt want

{ seq -f 'bad<%g>' 138; seq 410; } >in.txt
fails ./p
says 'bad<1>' 'bad<2>' 'bad<3>' 'bad<4>' 'bad<5>'
omits 'bad<6>'
same ok.txt want
