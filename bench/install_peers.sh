#!/bin/bash
# Installs the conda-forge packages of peers.txt in the folder given, unless they are there already.
set -euo pipefail
prefix=$1
packages=$(dirname "$0")/peers.txt

cmp -s "$packages" "$prefix/peers.txt" && exit
if ! command -v micromamba >/dev/null; then
  echo "micromamba is not on PATH. Install it: it fetches DuckDB, Polars, ruff and mypy from conda-forge." >&2
  exit 1
fi
[ -d "$prefix/conda-meta" ] && verb=install || verb=create
micromamba $verb --yes --quiet --prefix "$prefix" --channel conda-forge --file "$packages"
cp "$packages" "$prefix/peers.txt"
