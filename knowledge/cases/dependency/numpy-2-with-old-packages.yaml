title: NumPy 2 breaks packages built for NumPy 1
family: dependency
affected: numpy>=2
signatures:
  - 'No module named \W{0,2}numpy\.lib\.function_base'
  - 'numpy\.dtype size changed'
  - 'numpy\.core\.(?:multiarray|umath) failed to import'
  - 'module that was compiled using NumPy 1\.x cannot be run'
  - 'RuntimeError: Numpy is not available'
  - '_ARRAY_API not found'
  - 'was removed in the NumPy 2\.0 release'
cause: A package here was written or compiled for NumPy 1.x, and NumPy 2 is installed.
fixes:
  - summary: Downgrade NumPy to 1.26.4.
    kind: package
    safety: risky
    command: pip install "numpy<2"
    packages:
      - numpy<2
  - summary: Or upgrade {{ engine_name }} and the package named in the last frame (scipy,
      pandas, scikit-learn, outlines) to builds for NumPy 2.
    kind: package
    safety: risky
sources:
  - https://github.com/vllm-project/vllm/issues/5587
example: |
  ModuleNotFoundError: No module named 'numpy.lib.function_base'
