#!/bin/sh
../vllm serve @ROOT@/home/overlays/20261229-1-220511/model --host 127.0.0.1 --port 18731 \
  --max-model-len 2048 \
  --served-model-name ./model
