#!/usr/bin/env bash
# Installs a tool of the VS Code extension's build from conda-forge: node or code-server.
source "$(dirname "$0")/micromamba.sh"

case ${1:-} in
  node) SPEC=nodejs=22 ;;
  code-server) SPEC=code-server=4.114.0 ;;
  *) echo "usage: $0 node|code-server" >&2; exit 2 ;;
esac

# The packager, vsce, needs Node.js 22.
if [ "$1" = node ] && command -v npm >/dev/null &&
  node -e 'process.exit(parseInt(process.versions.node) >= 22 ? 0 : 1)' 2>/dev/null; then
  exit 0
fi

install() {
  echo "Installing $SPEC (once)." >&2
  conda_env "$1" "$SPEC"
}

TARGET=$CACHE/engines/${SPEC/=/-}
build_once "$TARGET" install
link_engine "$1" "$TARGET"
