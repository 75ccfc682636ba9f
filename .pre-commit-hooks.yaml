- id: doctor-check
  name: doctor check
  description: Says whether each launch of vLLM, SGLang or llama.cpp will load its model.
  entry: doctor check --allow-empty
  language: python
  files: (?i)\.(sh|bash|sbatch|slurm|ya?ml|py|service)$|(docker|container|model)file
  require_serial: true
