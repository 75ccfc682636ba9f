from load_doctor.tools.engines.abilities import Needs
from load_doctor.tools.engines.quantizations import read_needs

CLASSES = """
class Base(ABC):
    def get_supported_act_dtypes(self) -> list[torch.dtype]:
        raise NotImplementedError

class Packed(Base):
    def get_supported_act_dtypes(self) -> list[torch.dtype]:
        return [torch.half]

    def get_min_capability(self) -> int:
        return 75

class Silent(Base):
    pass
"""


def test_a_class_that_names_no_dtype_has_no_known_needs(tmp_path):
    (tmp_path / "__init__.py").write_text('METHODS = {"packed": Packed, "silent": Silent}')
    (tmp_path / "configs.py").write_text(CLASSES)
    assert read_needs(tmp_path) == {"packed": Needs(75, ("float16",))}
