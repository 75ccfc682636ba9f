#!/bin/sh
../vllm serve ./model --host 127.0.0.1 --port 18731 \
  --max-model-len 9999
