title: Two OpenCV installs overwrite each other
family: dependency
affected: any
signatures:
  - 'Error: (?:partially initialized )?module \W?cv2[\w.]*\W{0,2} (?:object )?has no attribute \W{0,2}\w+'
cause: Files of several OpenCV packages are mixed in one cv2 folder, as in NGC images after pip installs
  another.
fixes:
  - summary: Uninstall every opencv package, delete the leftover cv2 folder, and reinstall
      opencv-python-headless.
    kind: package
    safety: risky
    command: pip uninstall -y opencv opencv-python opencv-contrib-python opencv-python-headless && pip install
      opencv-python-headless
sources:
  - https://github.com/vllm-project/vllm/issues/9865
example: |
  AttributeError: module 'cv2.dnn' has no attribute 'DictValue'
