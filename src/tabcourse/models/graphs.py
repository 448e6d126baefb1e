"""Identify a traced TensorFlow function by the arithmetic it does.

A model's config is not enough: it misses a constant held by a closure, a custom loss or an adapted
layer. The traced graph holds every one of them.
"""

import hashlib
from collections.abc import Iterable, Sequence
from typing import Any

import tensorflow as tf

# The operation that carries a custom gradient. Its attributes name that function, by a number that
# is new on every trace, and have no say in the values that it passes on.
CUSTOM_GRADIENT = "IdentityN"


def fingerprint(function: Any) -> str:
    """A digest of a concrete function's operations, wiring and constants, whatever their names.

    Variables count by position, not by value. A custom gradient counts only where it is taken.
    """
    graph = function.graph.as_graph_def()
    library = {entry.signature.name: entry for entry in graph.library.function}
    outputs = [tensor.name for tensor in function.outputs]
    digest = hashlib.sha256(_describe(graph.node, [], outputs, library))
    for tensor in function.captured_inputs:
        if tensor.dtype != tf.resource:  # large constants are passed in, not written in the graph
            digest.update(tf.io.serialize_tensor(tensor).numpy())
    return digest.hexdigest()


def operation_types(function: Any) -> set[str]:
    """The kinds of operation in a concrete function, and in the functions that it calls."""
    graph = function.graph.as_graph_def()
    bodies = [graph.node, *(entry.node_def for entry in graph.library.function)]
    return {node.op for body in bodies for node in body}


def _describe(
    nodes: Sequence[Any], arguments: list[str], outputs: Iterable[str], library: dict[str, Any]
) -> bytes:
    position = {name: i for i, name in enumerate(arguments + [node.name for node in nodes])}

    def source(reference: str) -> tuple[bool, int, str]:
        name, _, output = reference.removeprefix("^").partition(":")
        return reference.startswith("^"), position[name], output

    def called(name: str) -> bytes:
        entry = library[name]
        return _describe(
            entry.node_def,
            [argument.name for argument in entry.signature.input_arg],
            [entry.ret[result.name] for result in entry.signature.output_arg],
            library,
        )

    def attribute(value: Any) -> bytes:
        if value.HasField("func"):
            return called(value.func.name)
        if value.list.s and all(entry.startswith(b"loc:@") for entry in value.list.s):
            return b""  # the names of operations to share a device with
        return value.SerializeToString(deterministic=True)

    described = [
        (
            node.op,
            [source(name) for name in node.input if not name.startswith("^")],
            sorted(source(name) for name in node.input if name.startswith("^")),
            [(key, attribute(node.attr[key])) for key in sorted(node.attr)]
            if node.op != CUSTOM_GRADIENT
            else [],
        )
        for node in nodes
    ]
    return repr((described, [source(name) for name in outputs])).encode()
