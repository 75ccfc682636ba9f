title: Offline mode is on, and the cache lacks the files
family: access
affected: any
signatures:
  - 'outgoing traffic has been disabled'
  - 'OfflineModeIsEnabled|offline mode is enabled'
  - 'IncompleteSnapshotError|CachedRepoTreeNotFoundError'
cause: HF_HUB_OFFLINE or TRANSFORMERS_OFFLINE forbids downloads, and the cache that this process sees
  does not hold the whole model.
fixes:
  - summary: Give the local path of the model's folder, or point HF_HOME or HF_HUB_CACHE at the cache
      that holds it (mounted, in a container).
    kind: args
    safety: manual
  - summary: Allow one download.
    kind: env
    safety: manual
    command: unset HF_HUB_OFFLINE TRANSFORMERS_OFFLINE
sources:
  - https://github.com/huggingface/huggingface_hub/blob/v2.8.0/src/huggingface_hub/_snapshot_download.py
example: |
  huggingface_hub.errors.LocalEntryNotFoundError: Cannot find an appropriate cached snapshot folder for the specified revision on the local disk and outgoing traffic has been disabled.
