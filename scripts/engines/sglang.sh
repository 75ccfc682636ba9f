#!/usr/bin/env bash
# Installs the makers' SGLang wheel for a CPU. Its own dependencies are built for CUDA, so torch
# comes from conda-forge, and of the rest only what a launch on a CPU imports.
source "$(dirname "$0")/../micromamba.sh"

HERE=$ROOT/scripts/engines

install() {
  local site
  echo "Installing SGLang (about 3 GB, once)." >&2
  conda_env "$1" python=3.11 'pytorch=2.13.0=cpu_mkl*' 'torchvision=0.28.0=cpu*'
  "$UV" pip install --quiet --python "$1/bin/python" --compile-bytecode --no-deps \
    --requirements "$HERE/sglang-requirements.txt"
  site=$("$1/bin/python" -c 'import sysconfig; print(sysconfig.get_path("purelib"))')
  # With no __init__.py, nothing takes this folder for an installed vLLM.
  mkdir "$site/vllm"
  cp "$HERE/sglang_placeholder.py" "$site/vllm/_custom_ops.py"
}

TARGET=$CACHE/engines/sglang-$(recipe_id "$HERE"/sglang{.sh,-requirements.txt,_placeholder.py})
build_once "$TARGET" install
link_engine sglang "$TARGET"
