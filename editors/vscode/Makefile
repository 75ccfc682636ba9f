ROOT := $(abspath ../..)
export PATH := $(ROOT)/.engines/node/bin:$(PATH)
# Without `env`, make may look npm up on the PATH that it started with.
NPM := env npm

.PHONY: node test vsix test-e2e

test: node_modules/.package-lock.json
	$(NPM) test

vsix: node_modules/.package-lock.json
	$(NPM) run package

test-e2e: vsix
	$(ROOT)/scripts/editor-tools.sh code-server
	$(NPM) run test:e2e

node:
	$(ROOT)/scripts/editor-tools.sh node

node_modules/.package-lock.json: package-lock.json | node
	$(NPM) ci --ignore-scripts --no-audit --no-fund
