#!/usr/bin/env bash
# Installs the makers' vLLM wheel. It is built for CUDA, so on a machine with no GPU the CPU
# operators from the same release's source distribution are compiled into it.
source "$(dirname "$0")/../cache.sh"

VERSION=0.33.0
HERE=$ROOT/scripts/engines

build_cpu_operators() {
  local env=$1 site work
  [ "$(uname -m)" = x86_64 ] || { echo "With no GPU, vLLM is built for x86-64 only." >&2; exit 1; }
  site=$("$env/bin/python" -c 'import sysconfig; print(sysconfig.get_path("purelib"))')
  work=$env/operators
  echo "No GPU: compiling vLLM's CPU operators (a few minutes, once)." >&2
  "$UV" tool run --quiet --python "$env/bin/python" 'unearth>=0.17,<1' --no-binary \
    ${PIP_INDEX_URL:+-i "$PIP_INDEX_URL"} --download "$work" "vllm==$VERSION" >/dev/null
  cd "$work"
  tar xzf "vllm-$VERSION.tar.gz" --strip-components=1 "vllm-$VERSION"/{csrc,cmake}
  (cd csrc/cpu && "$env/bin/python" generate_cpu_attn_dispatch.py >/dev/null)

  # oneDNN is cloned by the makers' build. Without it vLLM uses torch's matrix product.
  sed -i -E '/^  \/\/ Quantization$/{n;:a;/\\$/{N;ba};s/.*/#if 0/}' csrc/cpu/torch_bindings.cpp

  local flags=(
    -std=gnu++20 -O2 -w -fPIC -fopenmp -mavx2 -mf16c
    -DVLLM_CPU_EXTENSION -DVLLM_NUMA_DISABLED -DPy_LIMITED_API=3
    -Icsrc -Icsrc/cpu -I"$site/torch/include" -I"$site/torch/include/torch/csrc/api/include"
    -I"$("$env/bin/python" -c 'import sysconfig; print(sysconfig.get_path("include"))')"
  )
  echo '#include <torch/all.h>' >torch_all.h
  "${CXX:-g++}" "${flags[@]}" -x c++-header torch_all.h
  sed -n '/set(VLLM_EXT_SRC_AVX2/,/)/p' cmake/cpu_extension.cmake |
    grep -o 'csrc/[^"]*\.cpp' | grep -v dnnl_kernels |
    xargs -P "$(nproc)" -I{} "${CXX:-g++}" "${flags[@]}" -include torch_all.h -c {} -o {}.o
  find csrc -name '*.o' -print0 | xargs -0 "${CXX:-g++}" -shared -fopenmp \
    -o "$site/vllm/_C_AVX2.abi3.so" -Wl,--no-as-needed -L"$site/torch/lib" \
    -Wl,-rpath,'$ORIGIN/../torch/lib' -ltorch -ltorch_cpu -lc10
  cd "$env"
  rm -rf "$work"

  cp "$HERE/vllm_cpu_hook.py" "$site/"
  echo 'import vllm_cpu_hook' >"$site/vllm_cpu_hook.pth"
}

install() {
  echo "Installing vLLM $VERSION (about 10 GB, once)." >&2
  "$UV" venv --quiet --python "$PYTHON" "$1"
  "$UV" pip install --quiet --python "$1" --compile-bytecode \
    --constraints "$HERE/vllm-constraints.txt" "vllm==$VERSION"
  [ "$DEVICE" = gpu ] || build_cpu_operators "$1"
}

if nvidia-smi -L 2>/dev/null | grep -q '^GPU'; then DEVICE=gpu; else DEVICE=cpu; fi
TARGET=$CACHE/engines/vllm-$VERSION-$DEVICE-$(recipe_id "$HERE"/vllm{.sh,-constraints.txt,_cpu_hook.py})
build_once "$TARGET" install
link_engine vllm "$TARGET"
