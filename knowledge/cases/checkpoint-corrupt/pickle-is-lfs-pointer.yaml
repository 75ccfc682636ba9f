title: A PyTorch .bin file is a text file
family: checkpoint-corrupt
affected: any
signatures:
  - 'invalid load key,? [''"`]?(?:v|<|\\x00)|Unsupported operand (?:118|60)\b|cloned a repository without having git-lfs'
cause: The weight file is not a pickle. A first byte of "v" marks a Git LFS pointer, and "<" a saved web page.
fixes:
  - summary: Install Git LFS and run git lfs pull in the clone, or re-download the model.
    kind: checkpoint
    safety: manual
    command: git lfs install && git lfs pull
sources:
  - https://github.com/huggingface/text-generation-inference/issues/1163
example: |
  _pickle.UnpicklingError: invalid load key, 'v'.
