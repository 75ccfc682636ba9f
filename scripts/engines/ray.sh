#!/usr/bin/env bash
# Installs Ray, for the tests of `check --ray`.
source "$(dirname "$0")/../cache.sh"

VERSION=2.61.0

install() {
  "$UV" venv --quiet --python "$PYTHON" "$1"
  "$UV" pip install --quiet --python "$1" --compile-bytecode "ray==$VERSION"
}

TARGET=$CACHE/engines/ray-$VERSION-$(recipe_id "$ROOT/scripts/engines/ray.sh")
build_once "$TARGET" install
link_engine ray "$TARGET"
