#!/bin/sh
# Builds a package of crates/build-errors from nothing, and keeps the lines that tell the result.
#
# Usage: building.sh TOOLS CARGO_ARGUMENT...
# The build finds a native C compiler and the programs in TOOLS, and no others. So it ends in the
# same way whether or not this machine has nvcc or a cross compiler.
set -eu
cd "$(dirname "$0")/../crates/build-errors"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

mkdir "$work/bin"
ln -s "$(rustup which cargo)" "$(rustup which rustc)" "$work/bin"
for tool in cc as ld $1; do
    ln -s "$(command -v "$tool")" "$work/bin"
done
shift

echo "\$ cargo $*"
status=0
PATH="$work/bin" CARGO_TARGET_DIR="$work/target" RUST_BACKTRACE=0 \
    "$work/bin/cargo" --locked --color never "$@" >"$work/log" 2>&1 || status=$?

# Each distinct error once, with a build script's last words, less the paths and numbers of this run.
sed -n -E \
    -e 's/^ +//' \
    -e 's|\([0-9]+\) panicked at .*/registry/src/[^/]+/|panicked at |' \
    -e '/^error: could not compile/d' \
    -e 's/^error occurred in /script error: &/p' \
    -e '/^[Ee]rror: /p' \
    -e '/panicked at/,/^note: /p' \
    -e 's/^(Finished .*) in .*/\1/p' \
    "$work/log" | awk '!seen[$0]++'
exit "$status"
