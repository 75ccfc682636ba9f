title: The repository has no such revision
family: access
affected: any
signatures:
  - 'RevisionNotFoundError|Revision Not Found for url'
  - 'is not a valid git identifier \(branch name, tag name or commit id\)'
cause: The branch, tag or commit that was asked for does not exist in this repository. If you named
  none, the engine may have applied the model's commit to a second repository, such as the tokenizer's.
fixes:
  - summary: Correct or remove --revision (and --tokenizer-revision, --code-revision); ModelScope's
      default branch is master, the Hub's is main.
    kind: args
    safety: manual
  - summary: If you named no revision, download each repository first and give the local folders.
    kind: checkpoint
    safety: manual
    when: option("--revision", "--tokenizer-revision", "--code-revision") is none
sources:
  - https://github.com/huggingface/transformers/blob/v5.20.2/src/transformers/utils/hub.py
example: |
  OSError: v9 is not a valid git identifier (branch name, tag name or commit id) that exists for this model name.
