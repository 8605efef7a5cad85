# A program holds a library's code only if it can need it.

# links PROGRAM: prints the libraries that it holds.
links() {
  build p <<<"$1"
  nm p | { grep -oE 'ZSTD_compress2|ZSTD_decompressStream|pcre2_compile|utf8proc_toupper' || true; } | sort -u | xargs
}
equal "$(links 'Create(1) | Log()')" ''
equal "$(links 'ReadFromText(["a.txt", "logs/*.log"]) | WriteToText("b.txt")')" ''
equal "$(links 'ReadFromText("logs/*") | WriteToText("b.txt")')" ZSTD_decompressStream
equal "$(links 'Create(1) | WriteToText("b.ZST")')" ZSTD_compress2
equal "$(links 'option to: string; Create(1) | WriteToText(to)')" ZSTD_compress2
equal "$(links 'Create("a") | Map(upper) | Filter(s => matches(s, "A")) | Log()')" 'pcre2_compile utf8proc_toupper'
