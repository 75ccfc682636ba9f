import json

import pytest

from load_doctor.knowledge.rules.service import chat_template, processor
from tests.support.patients import config_of
from tests.support.services import Launch, write_tokenizer

IMAGES = {"image_processor_type": "CLIPImageProcessor"}


@pytest.fixture
def llava(folder, model):
    config = {"architectures": ["LlavaForConditionalGeneration"], "model_type": "llava"}
    config |= {"text_config": config_of(model), "vision_config": {"hidden_size": 64}}
    (model.path / "config.json").write_text(json.dumps(config | {"_name_or_path": "base"}))
    return model.path


@pytest.mark.parametrize(
    ("files", "flags", "codes"),
    [
        ({}, "", ["processor-missing"]),
        ({"processor_config.json": '{"patch_size": 14}'}, "", ["processor-missing"]),
        ({"preprocessor_config.json": '{"size": '}, "", ["file-unparsable"]),
        ({"preprocessor_config.json": json.dumps(IMAGES)}, "", []),
        ({"processor_config.json": json.dumps({"image_processor": IMAGES})}, "", []),
        ({}, "--language-model-only", []),
        ({}, "--limit-mm-per-prompt.image 0", []),
    ],
)
def test_the_processor_needs_a_file_to_be_built_from(folder, llava, files, flags, codes):
    for name, text in files.items():
        (llava / name).write_text(text)
    assert [found.code for found in processor.check(Launch(folder, flags).facts)] == codes


def test_the_base_models_processor_comes_before_giving_up_images(folder, llava):
    (folder / "base").mkdir()
    (folder / "base/preprocessor_config.json").write_text(json.dumps(IMAGES))
    launch = Launch(folder)
    (found,) = processor.check(launch.facts)
    first, last = (launch.inspector.facts(found.fixes[n].changes) for n in (0, -1))
    assert not list(processor.check(first))
    assert (first.service.inputs, last.service.inputs) == ({"image"}, set())


@pytest.mark.parametrize(
    ("model_type", "codes"), [("llava", ["template-missing"]), ("paligemma", [])]
)
def test_a_vision_model_needs_a_template_unless_vllm_has_one_for_it(
    folder, llava, model, model_type, codes
):
    write_tokenizer(llava)
    model.edit_config(model_type=model_type)
    assert [found.code for found in chat_template.check(Launch(folder).facts)] == codes
