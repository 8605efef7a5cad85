# Programs that are refused, each beside a twin that is accepted.

# twins WRONG RIGHT: the first is refused on line 2, and its corrected twin is accepted.
twins() {
  echo "$1"
  printf '%s\n' "$prelude" "$1" >p.beam
  exits 1 "$BEAMCC" check p.beam
  says_like 'p\.beam:2:[0-9]+: error: '
  printf '%s\n' "$prelude" "$2" >p.beam
  exits 0 "$BEAMCC" check p.beam
}

prelude='let xs = Create(1, 2, 3); let maybe: int? = 1; option size: int = 2'
twins 'xs | Map(x => x + missing) | Log()'        'xs | Map(x => x + size) | Log()'
twins 'xs | Mapp(x => x) | Log()'                 'xs | Map(x => x) | Log()'
twins 'xs | Map(x => x + "a") | Log()'            'xs | Map(x => string(x) + "a") | Log()'
twins 'xs | Filter(x => x % 2) | Log()'           'xs | Filter(x => x % 2 == 1) | Log()'
twins 'xs | FlatMap(x => x) | Log()'              'xs | FlatMap(x => [x]) | Log()'
twins 'xs | Keys() | Log()'                       'xs | WithKeys(x => x) | Keys() | Log()'
twins 'xs | Map(x => {a: x}) | Map(r => r.b) | Log()' 'xs | Map(x => {a: x}) | Map(r => r.a) | Log()'
twins 'xs | Map(x => x + maybe) | Log()'          'xs | Map(x => x + maybe!) | Log()'
twins 'xs | Map(x => maybe ?? 0 + x) | Log()'     'xs | Map(x => (maybe ?? 0) + x) | Log()'
twins 'xs | Filter(x => 0 < x < 3) | Log()'       'xs | Filter(x => 0 < x and x < 3) | Log()'
twins 'let n: int = 2.5'                          'let n: float = 2'
twins 'let none = []'                             'let none: list[int] = []'
twins 'let s = "never closed'                     'let s = "closed"'
twins 'fn f(n: int) -> int { let m = n; m = 2; return m }' 'fn f(n: int) -> int { var m = n; m = 2; return m }'
twins 'fn f(n: int) -> int { return f(n - 1) }'   'fn f(n: int) -> int { return abs(n - 1) }'
twins '(xs, Create("a")) | Flatten() | Log()'     '(xs, Create(4)) | Flatten() | Log()'
twins 'let p = xs | Partition(2, x => 0); p[2] | Log()'    'let p = xs | Partition(2, x => 0); p[1] | Log()'
twins 'let p = xs | Partition(size, x => 0); p[0] | Log()' 'let p = xs | Partition(1 + 1, x => 0); p[0] | Log()'
twins 'let (a, b) = xs | Partition(3, x => 0)'    'let (a, b, _) = xs | Partition(3, x => 0)'
