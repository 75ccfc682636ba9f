"""One verifier for each part of a service. They judge the serving, not the model's skill.

A verifier takes a `Session` and returns a `Verdict`. It lets HTTP errors propagate, and
`tools.trial.verify` turns those into a failure of that part.
"""
