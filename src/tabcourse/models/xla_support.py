"""Which traced functions XLA runs just as plain Keras would."""

from typing import Any

import numpy as np
import tensorflow as tf

from tabcourse.errors import NeedsPlainFit

_HARMLESS_STATE = ("Resource", "ReadVariable", "Assign", "VariableShape", "If", "While", "Assert")
_CHECKS = ("Gather", "Assert", "CheckNumerics", "SparseSoftmax")
_ROW_BY_ROW_OR_TOTAL = frozenset(
    """
    Placeholder Identity StopGradient Cast Shape Size Fill ZerosLike OnesLike ExpandDims Squeeze
    ResourceGather OneHot Add AddV2 AddN Sub Mul RealDiv DivNoNan Neg Abs Sign Square
    SquaredDifference Sqrt Rsqrt Pow Exp Expm1 Log Log1p Maximum Minimum SelectV2 Select
    Equal NotEqual Less LessEqual Greater GreaterEqual LogicalAnd LogicalOr LogicalNot
    Relu LeakyRelu Elu Selu Softplus Sigmoid Tanh Erf MatMul BiasAdd Sum Mean
    StatelessRandomUniformV2 StatelessRandomNormalV2
    """.split()  # noqa: SIM905
)


def require_same_meaning(operations: set[str]) -> None:
    """XLA can't call Python, and ignores the seeds of TensorFlow's stateful random operations."""
    graph = tf.Graph()
    for name in sorted(operations):
        if graph.op_def_for_type(name).is_stateful and not name.startswith(_HARMLESS_STATE):
            raise NeedsPlainFit(f"XLA would change what its {name} operation does")


def has_checks(operations: set[str]) -> bool:
    """Whether XLA would skip a check: it drops assertions and clamps indices into range."""
    return any(part in name for name in operations for part in _CHECKS)


def can_vary_batch(function: Any) -> bool:
    """Whether the length of a batch may be left until run time.

    XLA gets that wrong, with no error, for some operations that pick out or mix rows (a slice such
    as `errors[1:]`). So only those that work row by row, or total the rows, are let through.
    """
    for operation in function.graph.get_operations():
        shapes = [
            t.shape for t in (*operation.inputs, *operation.outputs) if t.dtype != tf.resource
        ]
        if all(shape.is_fully_defined() for shape in shapes):
            continue
        if not all(shape[1:].is_fully_defined() for shape in shapes if shape.rank != 0):
            return False
        if not _keeps_rows_apart(operation):
            return False
    return True


def _keeps_rows_apart(operation: Any) -> bool:
    kind, inputs = operation.type, operation.inputs
    if kind in _ROW_BY_ROW_OR_TOTAL:
        return True
    if not inputs or not operation.outputs or inputs[0].dtype == tf.resource:
        return False
    first, result = inputs[0].shape, operation.outputs[0].shape
    if kind == "Reshape":
        return first[:1] == result[:1] and first[1:].num_elements() == result[1:].num_elements()
    if kind in ("Softmax", "LogSoftmax"):
        return first.rank > 1
    if kind in ("ConcatV2", "GatherV2"):
        axis = tf.get_static_value(inputs[-1])
        is_lookup = kind == "GatherV2" and first.is_fully_defined()
        return is_lookup or (axis is not None and np.mod(axis, first.rank) != 0)
    if kind == "StridedSlice":
        strides = tf.get_static_value(inputs[3])
        on_axis_0 = {
            mask
            for mask in ("begin", "end", "ellipsis", "new_axis", "shrink_axis")
            if operation.get_attr(f"{mask}_mask") & 1
        }
        if strides is None or strides[0] != 1:
            return False
        return on_axis_0 == {"begin", "end"} or (
            on_axis_0 == {"ellipsis"} and len(strides) <= first.rank
        )
    return False
