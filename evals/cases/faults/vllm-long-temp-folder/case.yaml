title: A batch job's temporary folder, whose path is too long for a Unix socket
source: https://github.com/LMCache/LMCache/issues/3529
family: distributed
engine: vllm
model: tiny-llama
faults:
  - run: make_scratch.py
  - env:
      TMPDIR: scratch/projects/language-model-serving/jobs/nightly-evaluation-4815162/step-0/tmp
