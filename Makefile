BIN := .venv/bin
ENGINES := llama.cpp vllm sglang ollama helm

.PHONY: setup lock engines $(ENGINES) ray bot-tools lint test vsix test-vscode test-slow evals docs demo

setup: .venv/.complete

.venv/.complete: pyproject.toml constraints.txt scripts/setup.sh frontends
	scripts/setup.sh

lock:
	scripts/setup.sh --lock

engines: $(ENGINES)

$(ENGINES) ray:
	scripts/engines/$@.sh

bot-tools:
	scripts/bot-tools.sh

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy -p load_doctor
	PYTHONPATH=.venv/source $(BIN)/lint-imports --no-cache

test: lint engines bot-tools
	$(MAKE) -C editors/vscode test
	$(BIN)/pytest --numprocesses 2 --dist worksteal

evals: setup engines
	scripts/evals.sh

test-slow: setup engines ray bot-tools
	$(BIN)/pytest -m slow

vsix:
	$(MAKE) -C editors/vscode vsix

test-vscode: setup llama.cpp
	$(MAKE) -C editors/vscode test-e2e

docs: setup
	$(BIN)/python scripts/reference.py

demo: setup vllm
	$(BIN)/doctor demo --vllm .engines/vllm/bin/vllm
