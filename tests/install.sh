#!/bin/bash
# Installs the last commit from source and from its package, removes the checkout, and uses each copy.
# Nothing is written outside a temporary folder.
set -euo pipefail
unset MAKEFLAGS MAKELEVEL BUILD DESTDIR PREFIX
PATH=$PATH:/usr/sbin:/sbin # dpkg insists on finding ldconfig.

repository=$(git -C "$(dirname "$0")" rev-parse --show-toplevel)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

fail() {
  echo "install test: $*" >&2
  exit 1
}

check_sample() {
  local prefix=$1 samples=$1/share/beamcc/samples scratch
  scratch=$(mktemp -d -p "$work")
  PATH=$prefix/bin:$PATH beamcc "$samples/route_orders.beam" -o "$scratch/program"
  "$scratch/program" --input "$samples/data/orders.csv" --output "$scratch/out"
  diff -r "$repository/samples/expected/route_orders.files" "$scratch/out"
}

check_tree() {
  [ -x "$1/bin/beamcc" ] || fail "no beamcc in $1"
  [ -z "$(find "$1" -xtype l)" ] || fail "$1 has a broken link"
  ! grep -rqF "$work/checkout" "$1" || fail "$1 names the checkout"
  check_sample "$1"
}

check_empty() {
  [ -z "$(find "$1" ! -type d)" ] || fail "files were left in $1"
}

dpkg_in_root() {
  # That root has no other packages, so the dependencies are checked against this machine's.
  dpkg --root="$work/root" --log=/dev/null --force-not-root --force-depends "$@" >dpkg.log 2>&1 ||
    fail "$(cat dpkg.log)"
}

git -c advice.detachedHead=false clone --quiet "file://$repository" checkout
make -C checkout install PREFIX="$work/first prefix" >/dev/null
make -C checkout install DESTDIR="$work/staged" >/dev/null
[ -x staged/usr/local/bin/beamcc ] || fail "DESTDIR was not used"
make -C checkout uninstall DESTDIR="$work/staged" >/dev/null
check_empty staged
make -C checkout package >/dev/null
mv checkout/build/beamcc_*.deb beamcc.deb
rm -rf checkout

mv "first prefix" "moved prefix"
check_tree "$work/moved prefix"
rm -rf "moved prefix"
echo "Installed from a clone, moved, and ran a sample"

apt-get --simulate --quiet --no-install-recommends install ./beamcc.deb >/dev/null
mkdir -p root/var/lib/dpkg
dpkg_in_root --install beamcc.deb
check_tree "$work/root/usr"
grep -q PCRE2 root/usr/share/doc/beamcc/copyright || fail "the package has no licence notices"
dpkg_in_root --purge beamcc
mkdir -p root/usr && check_empty root/usr
echo "Installed from the package, and ran a sample"
