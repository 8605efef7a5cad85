#!/bin/bash
# Usage: build.sh TREE FOLDER. Makes a .deb in FOLDER from a tree that was installed with PREFIX=/usr.
set -euo pipefail
umask 022
tree=$1
folder=$2
control=$(dirname "$0")/control
: "${VERSION:?}" "${MAINTAINER:?there is no git history to take it from; pass MAINTAINER to make}"

# The archives in libbeam.a, then the header-only libraries compiled into it.
bundled=(libutf8proc-dev libpcre2-dev zlib1g-dev libdeflate-dev libzstd-dev
  libxxhash-dev libdragonbox-dev libfast-float-dev)

notices() {
  echo "beamcc, its runtime and the programs that it builds hold code from these libraries."
  for package in "${bundled[@]}"; do
    printf '\n======== %s\n\n' "$(dpkg-query --show --showformat='${Package} ${Version}' "$package")"
    cat "/usr/share/doc/$package/copyright"
  done
}

fields() {
  local glibc
  glibc=$(getconf GNU_LIBC_VERSION)
  sed "s/^Depends: /&libc6 (>= ${glibc#glibc }), /" "$control"
  echo "Version: $VERSION"
  echo "Architecture: $(dpkg --print-architecture)"
  echo "Maintainer: $MAINTAINER"
  echo "Installed-Size: $(du -sk "$tree/usr" | cut -f1)"
}

notices >"$tree/usr/share/doc/beamcc/copyright"
gzip -9n "$tree/usr/share/man/man1/beamcc.1"
mkdir "$tree/DEBIAN"
fields >"$tree/DEBIAN/control"
dpkg-deb --root-owner-group --build "$tree" "$folder"
