"""Which of a notebook's variables a statement sets."""

import ast
import dis


def assigned(statement: ast.stmt) -> set[str]:
    """The names that it binds, and those such as `table` in `table["new"] = ...`."""
    code = compile(ast.Module([statement], []), "", "exec", dont_inherit=True)
    names = {step.argval for step in dis.get_instructions(code) if step.opname == "STORE_NAME"}
    for target in statement.targets if isinstance(statement, ast.Assign) else []:
        while isinstance(target, ast.Subscript | ast.Attribute):
            target = target.value
        names |= {target.id} if isinstance(target, ast.Name) else set()
    return names


def mentioned(statement: ast.stmt) -> set[str]:
    return {node.id for node in ast.walk(statement) if isinstance(node, ast.Name)}
