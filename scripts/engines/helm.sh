#!/usr/bin/env bash
# Installs Helm and Kustomize from conda-forge, for the tests of charts and overlays.
source "$(dirname "$0")/../micromamba.sh"

install() { conda_env "$1" kubernetes-helm=4.2.0 kustomize=5.8.1; }

TARGET=$CACHE/engines/helm-$(recipe_id "$ROOT/scripts/engines/helm.sh")
build_once "$TARGET" install
link_engine helm "$TARGET"
