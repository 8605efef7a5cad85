# Each of these loops would take minutes if it copied or scanned its whole value at every turn.

build p <<'END'
let n = 500000

fn repeat(unit: string) -> string { var s = ""; while len(s) < n { s += "a" }; return replace(s, "a", unit) }
fn tally(counts: dict[string, int], words: list[string]) -> dict[string, int] {
  var result = counts
  for word in words { result[word] = (result.get(word) ?? 0) + 1 }
  return result
}

fn index(s: string) -> int { var i = 0; while i < len(s) and s[i] == s[-1 - i] { i += 1 }; return i }
fn slice(s: string) -> int { var c = 0; for i in 0..len(s) { c += len(s[i:i + 1]) }; return c }
fn drain(text: string) -> int { var s = text; var c = 0; while len(s) > 0 { s = s[1:]; c += 1 }; return c }
fn format() -> int { var s = ""; for i in 0..n { s = f"{s}{i % 10}" }; return len(s) }
fn helper() -> int { var d: dict[string, int] = dict(); for i in 0..n { d = tally(d, [string(i)]) }; return len(d) }
fn append() -> int { var xs: list[int] = []; for i in 0..n { xs += [i]; xs[i] = 0 }; return len(xs) }
fn nested() -> int { var g = [[0]]; for i in 1..n { g[0].push(i); g[0][i] = 0 }; return len(g[0]) }
fn inner() -> int {
  var xs: list[int] = []
  for i in 0..n { while len(xs) == i { xs.push(i) } }
  return len(xs)
}
fn interleaved() -> int {
  var d: dict[int, string] = dict()
  for i in 0..n { d[i % 50] = (d.get(i % 50) ?? "") + "0123456789abcdef" }
  return len(d[0]) * 50 // 16
}
fn stack() -> int {
  var xs: list[int] = []
  for i in 0..n { xs.push(i); xs.push(-1); xs = xs[:len(xs) - 1] }
  return len(xs)
}
fn queue() -> int {
  var q = {items: [0]}
  for i in 1..n { q.items.push(i); q.items = q.items[1:]; q.items.push(i) }
  return len(q.items)
}

Create(stack(), queue(), index(repeat("a")), index(repeat("é")), slice(repeat("é")), drain(repeat("é")), format(), helper(), append(),
       nested(), inner(), interleaved()) | PAssert.All(count => count == n)
END
exits 0 timeout 20 ./p
