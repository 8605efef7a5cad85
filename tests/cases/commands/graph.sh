# beamcc graph: what is drawn, and that a user's text is never markup.

cat >p.beam <<'BEAM'
transform Evens(ns) { return ns | "Keep" >> Filter(n => n % 2 == 0) }
let ns = GenerateSequence(0, 9)
let (low, high) = ns | Evens() | Partition(2, n => n // 5)
low | WithKeys(n => n % 3) | CombinePerKey(CountDistinct()) | Log()
let most = Create(7) | AsSingleton()
high | Map(n => n / most) | Log()
BEAM
CC=false exits 0 "$BEAMCC" graph p.beam
sed -E 's/<\/?font[^>]*>|<\/?b>//g; s/&#62;/>/g; s/ (style|color|fillcolor)="[^"]*"|fillcolor="[^"]*" //g' stdout >drawn
diff - <(tail -n +5 drawn) <<'DOT'
  subgraph cluster_1 { label="stage 1"
  s9 [label=<Create(7)>]
  }
  subgraph cluster_2 { label="stage 2"
  s0 [label=<GenerateSequence(0, 9)>]
  subgraph cluster_3 { label=<Evens >
  s1 [label=<Keep<br/>Filter(n => n % 2 == 0)>]
  }
  s2 [label=<Partition(2, n => n // 5)>]
  s3 [label=<WithKeys(n => n % 3)>]
  s11 [label=<Map(n => n / most)>]
  s12 [label=<Log()>]
  }
  subgraph cluster_4 { label="stage 4"
  s8 [label=<Log()>]
  }
  s4 [label=<CombinePerKey(CountDistinct())>]
  s10 [label=<AsSingleton()>]
  s0 -> s1 [label=< int >]
  s1 -> s2 [label=< int >]
  s2 -> s3 [label=< 0: int >]
  s3 -> s4 [label=< (int, int) >]
  s4 -> s8 [label=< (int, int) >]
  s9 -> s10 [label=< int >]
  s2 -> s11 [label=< 1: int >]
  s10 -> s11 [label=< most: int > style=dashed]
  s11 -> s12 [label=< float >]
}
DOT

"$BEAMCC" graph p.beam -o p.dot
same p.dot stdout
PATH=/nowhere fails "$BEAMCC" graph p.beam -o p.svg
says 'install Graphviz'
echo 'Create(1) | Nothing()' >bad.beam
fails "$BEAMCC" graph bad.beam
holds stdout ''

cat >text.beam <<'BEAM'
Create("<i>&amp;</i>", r"\N \l \\") | "a\"> ] } <b>é\n\\G" >> Filter(s => s < "'>'") | Log()
BEAM
"$BEAMCC" graph text.beam -o text.dot
grep -qF 'Create(&#34;&#60;i&#62;&#38;amp;&#60;/i&#62;&#34;, r&#34;\\N \\l \\\\&#34;)' text.dot
grep -qF '<b>a&#34;&#62; &#93; } &#60;b&#62;é \\G</b>' text.dot

command -v dot >/dev/null || exit 0
exits 0 "$BEAMCC" graph text.beam -o text.svg
holds stderr ''
python3 - >shown <<'PYTHON'
from xml.etree import ElementTree
for text in ElementTree.parse("text.svg").iterfind(".//{*}text"):
    print(text.text)
PYTHON
grep -qxF 'Create("<i>&amp;</i>", r"\N \l \\")' shown
grep -qxF 'a"> ] } <b>é \G' shown
fails "$BEAMCC" graph p.beam -o p.no-such-format
