"""Draw a small Keras model with matplotlib alone."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.patches import FancyArrowPatch

from tabcourse.plots.style import BASELINE, DATA, NETWORK

MOST_LAYERS = 40
_MOST_UNITS = 8


@dataclass
class _Node:
    """One use of a layer, and where it is drawn."""

    layer: Any
    units: int
    parents: list["_Node"] = field(default_factory=list)
    column: int = 0
    middle: float = 0.0
    heights: Sequence[float] = ()

    @property
    def kind(self) -> str:
        return type(self.layer).__name__


def _trace(model: Any) -> list[_Node]:
    """The model's layers, each after those that feed it."""
    import keras  # here, so that the other plots don't load TensorFlow

    try:
        graph = keras.Model(model.inputs, model.outputs, name=model.name)
    except (AttributeError, ValueError) as error:
        raise ValueError(
            "Only a Sequential or functional model that starts with keras.Input can be drawn."
        ) from error
    starts = [layer for layer in graph.layers if isinstance(layer, keras.layers.InputLayer)]
    # For each tensor, the layer that made it and the tensors that the layer was given.
    uses: dict[int, tuple[Any, list[Any]]] = {id(layer.output): (layer, []) for layer in starts}

    class StandIn(keras.Operation):
        """Gives a layer's output shapes. Calling the layer itself would add to the user's model."""

        def compute_output_spec(self, layer: Any, *args: Any, **kwargs: Any) -> Any:
            outputs = layer.compute_output_spec(*args, **kwargs)
            given = [x for x in keras.tree.flatten([args, kwargs]) if id(x) in uses]
            outputs = keras.tree.map_structure(
                lambda x: keras.KerasTensor(x.shape, x.dtype), outputs
            )
            uses.update(dict.fromkeys(map(id, keras.tree.flatten(outputs)), (layer, given)))
            return outputs

    # Cloning is Keras's public way to walk a model's graph.
    copy = keras.models.clone_model(
        graph,
        input_tensors=graph.input,
        clone_function=lambda layer: layer,
        call_function=lambda layer, *args, **kwargs: StandIn()(layer, *args, **kwargs),
    )
    nodes: dict[int, _Node] = {}

    def visit(tensor: Any) -> _Node:
        layer, given = use = uses[id(tensor)]
        if id(use) not in nodes:
            parents = [visit(source) for source in given]
            units = int(np.prod([size or 1 for size in tensor.shape[1:]]))
            column = max((parent.column + 1 for parent in parents), default=0)
            nodes[id(use)] = _Node(layer, units, parents, column)
        return nodes[id(use)]

    for output in copy.outputs:
        visit(output)
    if len(nodes) > MOST_LAYERS:
        raise ValueError(f"A drawing holds {MOST_LAYERS} layers at most. Use model.summary().")
    return list(nodes.values())


def _place(nodes: list[_Node]) -> int:
    """Give each node its height, and return the most nodes in any one column."""
    columns = defaultdict(list)
    for node in nodes:
        columns[node.column].append(node)
    lanes = max(map(len, columns.values()))
    for members in columns.values():
        members.sort(key=lambda node: -np.mean([p.middle for p in node.parents] or [0]))
        for place, node in enumerate(members):
            inherits = len(members) < lanes and len(node.parents) == 1
            wanted = node.parents[0].middle if inherits else (len(members) - 1) / 2 - place
            node.middle = min(wanted, members[place - 1].middle - 1) if place else wanted
            room = 0.8 * min(lanes, 3) if len(members) == 1 else 0.45
            steps = np.arange(min(node.units, _MOST_UNITS), dtype=float)
            node.heights = list(node.middle + (steps.mean() - steps) * room / _MOST_UNITS)
    return lanes


def _caption(node: _Node, named_inputs: bool) -> str:
    if node.kind == "InputLayer":
        return node.layer.name if named_inputs else f"Input\n{node.units}"
    activation = getattr(getattr(node.layer, "activation", None), "__name__", "linear")
    detail = f"{node.units}" if activation == "linear" else f"{node.units}, {activation}"
    return f"{node.kind.replace('BatchNormalization', 'BatchNorm')}\n{detail}"


def _connect(ax: Axes, parent: _Node, node: _Node) -> None:
    start, end = (parent.column, parent.middle), (node.column, node.middle)
    if node.kind == "Dense":
        pairs = list(product(parent.heights, node.heights))
    elif len(node.parents) == 1 and parent.units == node.units:
        pairs = list(zip(parent.heights, node.heights, strict=True))
    else:
        pairs = []
    if pairs and node.column == parent.column + 1:
        color = NETWORK if node.kind == "Dense" else DATA
        lines = [[(parent.column, low), (node.column, high)] for low, high in pairs]
        ax.add_collection(LineCollection(lines, colors=color, alpha=0.4, linewidths=0.9, zorder=1))
        return
    # A connection that skips a column arches over what lies between.
    bend = f"arc3,rad={-0.3 if node.column > parent.column + 1 else 0}"
    ax.add_patch(
        FancyArrowPatch(
            start, end, arrowstyle="->", mutation_scale=10, shrinkA=9, shrinkB=9,
            connectionstyle=bend, color=DATA,
        )
    )  # fmt: skip


def network(model: Any, ax: Axes | None = None) -> Axes:
    """Draw a model from left to right. Layers with weights to learn are blue.

    A layer of more than eight units is drawn with a gap; its caption gives the true number.
    """
    nodes = _trace(model)
    lanes = _place(nodes)
    if ax is None:
        tall = max(node.units for node in nodes) > 2
        _, ax = plt.subplots(figsize=(7.2, max(3.2 if tall else 1.8, 0.95 * lanes)))
    named_inputs = sum(node.kind == "InputLayer" for node in nodes) > 1
    last = max(node.column for node in nodes)
    for node in nodes:
        for parent in node.parents:
            _connect(ax, parent, node)
        learns = bool(getattr(node.layer, "trainable_weights", None))
        heights = list(node.heights)
        if node.units > _MOST_UNITS:
            gap = heights.pop(_MOST_UNITS // 2)
            ax.text(node.column, gap, "⋮", ha="center", va="center")
        ax.scatter(
            [node.column] * len(heights), heights, s=170 if lanes == 1 else 36, zorder=4,
            color=NETWORK if learns else "white", edgecolors=BASELINE, linewidths=0.8,
        )  # fmt: skip
        ax.annotate(
            _caption(node, named_inputs), (node.column, heights[-1]), xytext=(0, -10),
            textcoords="offset points", ha="center", va="top",
            fontsize=9.5 if last < 7 and lanes == 1 else 8.5,
            bbox={"facecolor": "white", "edgecolor": "none", "pad": 0.5},
        )  # fmt: skip
    drawn = [height for node in nodes for height in node.heights]
    below = 0.25 if lanes == 1 else 0.55  # room for the captions
    ax.set(xlim=(-0.5, last + 0.5), ylim=(min(drawn) - below, max(drawn) + 0.12))
    ax.set_axis_off()
    return ax
