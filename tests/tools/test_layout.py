"""Imports point one way: between the modules of `lib.rs`, and between all files."""

import graphlib
import re
from pathlib import Path

import pytest

SOURCE = Path(__file__).parents[2] / "src"
USE = re.compile(r"^\s*(pub(?:\(\w+\))? )?use ([^;]+);", re.MULTILINE)


def paths(tree):
    """The paths that a `use` tree names."""
    prefix, brace, rest = tree.partition("{")
    if not brace:
        return [tuple(tree.split(" as ")[0].strip().split("::"))]
    items = [item for item in rest.rpartition("}")[0].split(",") if item.strip()]
    return [path for item in items for path in paths(prefix + item.strip())]


def absolute(path, module, modules):
    path = tuple(part for part in path if part != "self")
    if path[0] == "crate":
        return path[1:]
    if path[0] == "super":
        return absolute(("crate", *module[:-1], *path[1:]), module, modules)
    return (*module, *path) if (*module, path[0]) in modules else None


def import_graph(modules):
    """By module: those that define what it uses. Re-exports are followed, and are no uses."""
    uses, exports = {}, {}
    for module, text in modules.items():
        code = re.sub(r"//.*", "", text.split("#[cfg(test)]\nmod tests {")[0])
        named = [(public, path) for public, tree in USE.findall(code) for path in paths(tree)]
        inline = re.findall(r"\b(?:crate|super)(?:::\w+)+", USE.sub("", code))
        named += [("", tuple(path.split("::"))) for path in inline]
        uses[module] = set()
        for public, path in named:
            if (target := absolute(path, module, modules)) and public:
                exports[(*module, target[-1])] = target
            elif target:
                uses[module].add(target)

    def home(path):
        while path in exports and path not in modules:
            path = exports[path]
        return path if path in modules else home(path[:-1])

    return {module: {home(path) for path in used} - {module} for module, used in uses.items()}


def our_modules():
    modules = {}
    for file in SOURCE.rglob("*.rs"):
        parts = file.relative_to(SOURCE).with_suffix("").parts
        if parts[0] != "bin" and parts[-1] != "tests":
            modules[parts[:-1] if parts[-1] in ("mod", "lib") else parts] = file.read_text()
    return modules


def test_no_files_import_each_other_in_a_circle():
    graph = import_graph(our_modules())
    assert ("game", "cell") in graph[("search", "node")]
    graphlib.TopologicalSorter(graph).prepare()


def test_a_circle_through_a_re_export_is_found():
    modules = {
        (): "",
        ("a",): "pub use one::One;",
        ("a", "one"): "use crate::b::{self, Two};",
        ("b",): "use crate::a::One;",
    }
    with pytest.raises(graphlib.CycleError):
        graphlib.TopologicalSorter(import_graph(modules)).prepare()


def test_each_module_imports_only_from_those_above_it():
    modules = our_modules()
    order = re.findall(r"^(?:pub )?mod (\w+);", modules[()], re.MULTILINE)
    for module, used in import_graph(modules).items():
        for other in used:
            assert order.index(other[0]) <= order.index(module[0]), (module, other)


def test_only_the_platform_and_the_tools_use_what_a_browser_lacks():
    lacking = re.compile(r"std::time::\{?[^;]*Instant|thread::spawn|memmap2|rand::(rng|random)\b")
    for module, text in our_modules().items():
        if module[:1] not in [("platform",), ("tools",), ("cli",)]:
            assert not lacking.search(text), module


def test_each_part_of_the_page_imports_only_from_those_above_it():
    page = SOURCE.parent / "bindings" / "page"
    table = (SOURCE.parent / "docs" / "board.md").read_text().split("| Place |")[1].split("\n\n")[0]
    order = re.findall(r"`(\w+(?:\.js|(?=/)))/?`", table)
    graph = {}
    for file in page.rglob("*.js"):
        names = re.findall(r'^import .*"(.*)";$', file.read_text(), re.MULTILINE)
        graph[file] = {(file.parent / name).resolve() for name in names}
        ranks = [order.index(it.relative_to(page).parts[0]) for it in [file, *graph[file]]]
        assert ranks[0] == max(ranks), file
    assert page / "client.js" in graph[page / "start.js"]
    graphlib.TopologicalSorter(graph).prepare()
