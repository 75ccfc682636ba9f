# Sourced by the set-up scripts: the user cache, and a pinned uv inside it.
set -euo pipefail

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
CACHE=${DOCTOR_BUILD_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/load-doctor}
PYTHON=${PYTHON:-python3}
UV_VERSION=0.13.15
UV=$CACHE/uv/bin/uv

# Runs "$2..." to fill the folder $1 unless it is complete. Two clones may ask at once, and an
# interrupted build must not pass for a finished one.
build_once() {
  local target=$1
  shift
  mkdir -p "$(dirname "$target")"
  (
    flock 9
    [ -e "$target/.complete" ] && exit 0
    rm -rf "$target"
    "$@" "$target"
    touch "$target/.complete"
  ) 9>"$target.lock"
}

# A short digest of the given files, so that a changed recipe gets a folder of its own.
recipe_id() { cat "$@" | sha256sum | cut -c1-10; }

link_engine() {
  mkdir -p "$ROOT/.engines"
  ln -sfn "$2" "$ROOT/.engines/$1"
}

install_uv() {
  "$PYTHON" -c 'import sys; sys.exit(sys.version_info < (3, 11))' ||
    { echo "load-doctor needs Python 3.11 or later; name one with PYTHON=..." >&2; exit 1; }
  "$PYTHON" -m venv "$1"
  "$1/bin/pip" install --quiet "uv==$UV_VERSION"
}

build_once "$CACHE/uv" install_uv
