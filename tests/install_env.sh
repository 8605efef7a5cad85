#!/bin/bash
# install_env.sh FOLDER LIST: installs the conda-forge packages of LIST in FOLDER, unless they are there already.
set -euo pipefail
prefix=$1 packages=$2

cmp -s "$packages" "$prefix/packages.txt" && exit
if ! command -v micromamba >/dev/null; then
  echo "micromamba is not on PATH. Install it: it fetches the packages of $packages from conda-forge." >&2
  exit 1
fi
[ -d "$prefix/conda-meta" ] && verb=install || verb=create
micromamba $verb --yes --quiet --prefix "$prefix" --channel conda-forge --file "$packages"
cp "$packages" "$prefix/packages.txt"
