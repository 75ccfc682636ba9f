#!/usr/bin/env bash
# Installs what the bot's tests run against: Redis and actionlint, from conda-forge.
source "$(dirname "$0")/micromamba.sh"

install() { conda_env "$1" redis-server=8.8.0 actionlint=1.7.12; }

TARGET=$CACHE/engines/bot-tools-$(recipe_id "$ROOT/scripts/bot-tools.sh")
build_once "$TARGET" install
link_engine bot-tools "$TARGET"
