"""Make the folder that TMPDIR names, since Python passes over one that is missing."""

from pathlib import Path

job = Path("../scratch/projects/language-model-serving/jobs/nightly-evaluation-4815162")
(job / "step-0/tmp").mkdir(parents=True)
