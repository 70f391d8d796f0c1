from fuzzyrules.sources import imports

SOURCE = """
import numpy
from .deep import value
if TYPE_CHECKING:
    import for_types
else:
    import instead
def later():
    try:
        from lab import tools
    except ImportError:
        import fallback
"""


def test_imports_are_found_wherever_they_may_run(tmp_path):
    (tmp_path / "lab").mkdir()
    for name in ("mine.py", "__init__.py"):
        (tmp_path / "lab" / name).write_text(SOURCE)
    run = {"numpy", "lab.deep", "lab.deep.value", "instead", "lab", "lab.tools", "fallback"}
    assert set(imports(tmp_path / "lab/mine.py", tmp_path)) == run
    assert set(imports(tmp_path / "lab/__init__.py", tmp_path)) == run | {"for_types"}
