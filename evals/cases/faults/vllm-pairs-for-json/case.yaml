title: A limit on images in the old key=value form, where JSON is now required
source: https://github.com/vllm-project/vllm/issues/39687
family: arguments
engine: vllm
model: smollm
command: "{serve} --limit-mm-per-prompt image=4"
