"""Copying a module's functions into generated code, which then needs no package."""

import ast
import inspect
from types import ModuleType


def inlined(module: ModuleType, helper: ModuleType) -> str:
    """The source of `module`, with what it imports from `helper` written out in that line's place.

    `helper` must import only the standard library.
    """
    source = inspect.getsource(module)
    (statement,) = (
        node
        for node in ast.parse(source).body
        if isinstance(node, ast.ImportFrom) and node.module == helper.__name__
    )
    definitions = _definitions(helper, {alias.name for alias in statement.names})
    return source.replace(ast.get_source_segment(source, statement) or "", definitions + "\n", 1)


def _definitions(module: ModuleType, wanted: set[str]) -> str:
    """The top-level statements that define some names and all that those use, in their order."""
    source = inspect.getsource(module)
    statements = ast.parse(source).body
    kept: list[ast.stmt] = []
    while found := [node for node in statements if node not in kept and wanted & _defined(node)]:
        kept += found
        wanted = {n.id for node in found for n in ast.walk(node) if isinstance(n, ast.Name)}
    return "\n".join(
        "\n\n" * isinstance(node, ast.FunctionDef) + (ast.get_source_segment(source, node) or "")
        for node in statements
        if node in kept
    )


def _defined(node: ast.stmt) -> set[str]:
    match node:
        case ast.FunctionDef(name=name) | ast.Assign(targets=[ast.Name(id=name)]):
            return {name}
        case ast.AnnAssign(target=ast.Name(id=name)):
            return {name}
        case ast.Import(names=names) | ast.ImportFrom(names=names):
            return {alias.asname or alias.name for alias in names}
    return set()
