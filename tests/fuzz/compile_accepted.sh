#!/bin/bash
# compile_accepted.sh BEAMCC FOLDER: whatever `beamcc check` accepts in the folder, gcc and clang must accept too.
set -euo pipefail
beamcc=$1 accepted=0
code=$(mktemp --suffix=.c)
trap 'rm -f "$code"' EXIT

# An import would open whatever path the fuzzer made up.
for source in $(grep -rLa import "$2"); do
  "$beamcc" check "$source" 2>/dev/null || continue
  "$beamcc" "$source" --emit-c -o "$code" 2>/dev/null
  for compiler in gcc 'clang -fbracket-depth=5000'; do
    $compiler -std=gnu11 -fsyntax-only -iquote "$(dirname "$beamcc")/runtime/include" "$code" ||
      { echo "$compiler refuses the C for $source" >&2; exit 1; }
  done
  accepted=$((accepted + 1))
done
echo "gcc and clang accept all $accepted programs that beamcc does"
[ $accepted -gt 0 ]
