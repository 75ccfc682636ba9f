#!/usr/bin/env bash
# Installs conda-forge's CPU build of Ollama.
source "$(dirname "$0")/../micromamba.sh"

VERSION=0.24.0

install() {
  echo "Installing Ollama $VERSION (once)." >&2
  conda_env "$1" "ollama=$VERSION=cpu*"
}

TARGET=$CACHE/engines/ollama-$VERSION-$(recipe_id "$ROOT/scripts/engines/ollama.sh")
build_once "$TARGET" install
link_engine ollama "$TARGET"
