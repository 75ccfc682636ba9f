title: A local path does not exist, so it is taken for a Hub name
family: access
affected: any
signatures:
  - 'Repo id must (?:be in the form|use alphanumeric chars).{0,200}?: \W{0,2}(?P<path>(?:[/~.]|[A-Z]:|[\w.-]{1,80}/[\w.-]{1,80}/)[^''"]{0,250})'
  - 'Repo id must (?:be in the form|use alphanumeric chars)'
  - 'Incorrect path_or_model_id'
  - 'Cannot have -- or \.\. in repo_id'
cause: "{% if path %}{{ path }} is not a folder{% else %}The model's path is not a folder{% endif %} where
  the engine runs, so it was tried as a Hub repository id."
fixes:
  - summary: 'Correct the path: it must be the absolute path of the existing folder that holds config.json.
      In Docker or Kubernetes, mount the volume and give the path inside the container; on several nodes,
      it must exist on each.'
    kind: args
    safety: manual
    command: docker run -v /host/models:/models ...
  - summary: To download the model instead, give its Hub id as namespace/name.
    kind: args
    safety: manual
sources:
  - https://github.com/huggingface/text-generation-inference/issues/1283
  - https://github.com/huggingface/huggingface_hub/issues/1719
example: |
  huggingface_hub.errors.HFValidationError: Repo id must be in the form 'repo_name' or 'namespace/repo_name': '/models/chat-7b'. Use `repo_type` argument if needed.
