# The helpers of every shell case.

trap 'echo "${BASH_SOURCE[0]:-}:$LINENO: failed: $BASH_COMMAND" >&2' ERR

die() {
  echo "${BASH_SOURCE[-1]}:${BASH_LINENO[-2]}: $*" >&2
  exit 1
}

# build NAME [FLAG...]: saves standard input as NAME.beam and builds ./NAME.
build() {
  cat >"$1.beam"
  "$BEAMCC" "$1.beam" -o "$1" "${@:2}"
}

# exits STATUS COMMAND...: runs it into the files `stdout` and `stderr`, and insists on that status.
exits() {
  local status=0
  "${@:2}" >stdout 2>stderr || status=$?
  [ "$status" = "$1" ] || die "${*:2} exited $status, expected $1: $(head -c 2000 stderr)"
}

# fails COMMAND...: it exits 1 with a message.
fails() {
  exits 1 "$@"
  [ -s stderr ] || die "$* failed without a message"
}

# says TEXT...: the file `stderr` holds each.
says() {
  local text
  for text; do
    grep -aqF -- "$text" stderr || die "standard error lacks $text: $(head -c 2000 stderr)"
  done
}

# says_like REGEX: a line of `stderr` matches.
says_like() { grep -aqE -- "$1" stderr || die "standard error does not match $1: $(head -c 2000 stderr)"; }

# omits TEXT: `stderr` does not hold it.
omits() { [[ $(<stderr) != *"$1"* ]] || die "standard error holds $1: $(head -c 2000 stderr)"; }

# holds FILE FORMAT: the file is exactly what printf makes of the format.
holds() { cmp -s "$1" <(printf -- "$2") || die "$1 holds: $(head -c 2000 "$1")"; }

# same FILE FILE
same() { cmp "$1" "$2" || die "$1 differs from $2"; }

# equal GOT EXPECTED
equal() { [ "$1" = "$2" ] || die "got '$1', expected '$2'"; }

# absent PATH
absent() { [ ! -e "$1" ] || die "$1 exists"; }

# live COMMAND...: starts it, as $live, between two pipes. `send` writes to it and `receives` reads from it.
live() {
  rm -f to_live from_live
  mkfifo to_live from_live
  "$@" <to_live >from_live &
  live=$!
  exec 3>to_live 4<from_live
}

# send LINE...: in one write, since the program may end after any of them.
send() { cat <<<"$(printf '%s\n' "$@")" >&3; }

# receives LINE...: these come next.
receives() {
  local expected line
  for expected; do
    read -r -t 20 line <&4 || die "'$expected' did not arrive"
    equal "$line" "$expected"
  done
}

# ends: it writes nothing more, and exits 0.
ends() {
  equal "$(timeout 20 cat <&4 || echo still running)" ""
  wait "$live"
  exec 3>&- 4<&-
}

# in_every_way COMMAND...: runs it with several kernels, bundle sizes and numbers of threads, given as its last flag.
in_every_way() {
  local way kernel size threads
  for way in 'avx512 1000000 1' 'avx512 1 2' 'avx2 7 4' 'baseline 3 1' 'avx2 64 3' 'baseline 301 4'; do
    read -r kernel size threads <<<"$way"
    BEAM_KERNEL=$kernel BEAM_BUNDLE_SIZE=$size "$@" --threads="$threads"
  done
}

# is_sanitized: programs are built with a sanitizer, whose shadow memory does not fit under `ulimit -v`.
is_sanitized() { [[ $CC == *-fsanitize=* ]]; }

# capped MIB SECONDS COMMAND...: runs it in that much address space and time.
capped() (
  is_sanitized || ulimit -v $(($1 << 10))
  timeout "$2" "${@:3}"
)
