#!/usr/bin/env bash
# Installs conda-forge's CPU build of llama.cpp.
source "$(dirname "$0")/../micromamba.sh"

BUILD=9222

install() {
  echo "Installing llama.cpp build $BUILD (once)." >&2
  conda_env "$1" "llama.cpp=$BUILD=cpu*"
}

TARGET=$CACHE/engines/llama.cpp-$BUILD-$(recipe_id "$ROOT/scripts/engines/llama.cpp.sh")
build_once "$TARGET" install
link_engine llama.cpp "$TARGET"
