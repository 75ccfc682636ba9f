import assert from "node:assert/strict";
import { test } from "node:test";
import { triage, wordsOf } from "../../src/launch";

const TRACE = 'File "/env/vllm/config.py", line 9\nValueError: no';

const CASES: [line: string, code: number | undefined, log: string, verdict?: string][] = [
  ["vllm serve ./model", 1, "", "failed"],
  ["CUDA_VISIBLE_DEVICES=0,1 vllm \\\n  serve ./model", 1, "", "failed"],
  ["source .venv/bin/activate && python -m sglang.launch_server --tp 2", 137, "", "failed"],
  ["uv run python -m vllm.entrypoints.openai.api_server", 1, "", "failed"],
  ["./build/bin/llama-server -m a.gguf", 139, "", "failed"],
  ["./serve.sh", 1, TRACE, "log"],
  ["bash serve.sh", 1, "", "script"],
  ["./serve.sh 2", 1, "error: invalid argument: --ctx-sise", "script"],
  ["python offline.py", 1, TRACE, "log"],
  ["docker compose up", 1, TRACE, "log"],
  ["vllm serve ./model 2>&1 | tee log", 0, TRACE, "log"],
  ["vllm serve ./model", undefined, TRACE, "log"],
  ["vllm serve ./model", 0, TRACE],
  ["vllm serve ./model", 130, TRACE],
  ["vllm serve ./model", 148, TRACE],
  ["vllm serve ./model", 1, `^C${TRACE}`],
  ["python train.py", 1, "torch.OutOfMemoryError: CUDA out of memory"],
  ["pip install vllm", 1, TRACE],
  ["python -m pip install vllm", 1, TRACE],
  ["sudo uv pip install vllm", 1, TRACE],
  ["pgrep -f llama-server", 1, ""],
  ["cat old.log 2>&1 | grep -E 'a|vllm serve x'", 1, TRACE],
  ["doctor fix -- vllm serve ./model", 1, TRACE],
  [".venv/bin/doctor run -- vllm serve ./model", 1, TRACE],
  ["", undefined, ""],
];

for (const [line, code, log, verdict] of CASES) {
  test(`${JSON.stringify(line)} ending with ${code} gives ${verdict}`, () => {
    assert.equal(triage(line, code, log), verdict);
  });
}

test("a plain line is left for the doctor to split", () => {
  const line = `A=1 vllm serve "my model" \\\n --hf-overrides '{"a": "$b"}'`;
  assert.deepEqual(wordsOf(line), [line]);
});

test("a line with shell syntax is handed over as one script", () => {
  for (const line of ["vllm serve $MODEL", "cd m && vllm serve .", "vllm serve ~/m > log"]) {
    assert.deepEqual(wordsOf(line), ["bash", "-c", line]);
  }
});
