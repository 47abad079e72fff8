"""The speed benchmarks keep up with the code that they measure."""

import pkgutil
from importlib import import_module

import benchmarks
from benchmarks.visiting import borrowed


def test_every_benchmark_imports():
    names = {module.name for module in pkgutil.iter_modules(benchmarks.__path__)} - {"__main__"}
    modules = [import_module(f"benchmarks.{name}") for name in names]
    assert any(hasattr(module, "main") for module in modules)


def test_a_borrowed_home_has_the_papers_and_readers_of_its_own(generated):
    generated.readers.add("ada")
    with borrowed(generated.settings) as library:
        library.readers.add("bao", authors="invented-0")
        assert [reader.name for reader in library.readers.all()] == ["bao"]
        assert library.recommend(reader="bao").entries
    assert [reader.name for reader in generated.readers.all()] == ["ada"]
