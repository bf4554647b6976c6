"""A trace laid out as a tree from left to right.

A busy reader's later writes would bury the few that derive from the memory, so all that only
order in time ties to a memory shares one box.
"""

from collections import defaultdict
from typing import NamedTuple

from memsieve.proxy.incident.memories import Memory
from memsieve.proxy.incident.trace import Trace

WIDTH, HEIGHT, LOW_HEIGHT = 288, 132, 54
_ACROSS, _DOWN, _MARGIN = 124, 16, 4
_PORT = LOW_HEIGHT // 2
"""How far down a box its lines meet it."""
_TURN = 22


class Node(NamedTuple):
    memories: list[Memory]
    """One that is firm, or any number that are not."""
    x: int
    y: int
    height: int
    readers: list[str]
    edge: str | None
    """The SVG path from its parent."""


class Graph(NamedTuple):
    nodes: list[Node]
    width: int
    height: int
    node_width: int = WIDTH
    port: int = _PORT


def lay_out(trace: Trace) -> Graph:
    """A memory shares a row with its first child, which has the strongest evidence."""
    children: dict[int | None, list[Memory]] = defaultdict(list)
    loose: dict[int, list[Memory]] = defaultdict(list)
    # For each memory, the nearest firm one on its way to the origin. Parents are listed first.
    anchors: dict[int | None, int] = {}
    for memory in trace.memories:
        if memory.firm:
            anchors[memory.number] = memory.number
            children[memory.parent].append(memory)
        else:
            anchor = anchors[memory.number] = anchors[memory.parent]
            loose[anchor].append(memory)
    readers: dict[int, dict[str, None]] = defaultdict(dict)
    for read in trace.reads:
        readers[read.memory][read.principal] = None
    nodes: list[Node] = []

    def place(memories: list[Memory], parent: Node | None, y: int) -> int:
        """Returns the first free y below it and all that follows from it."""
        first = memories[0]
        x = parent.x + WIDTH + _ACROSS if parent else _MARGIN
        height = HEIGHT if first.firm else LOW_HEIGHT
        edge = _edge(parent, x, y) if parent else None
        nodes.append(node := Node(memories, x, y, height, list(readers[first.number]), edge))
        free = y
        for child in children[first.number]:
            free = place([child], node, free)
        if rest := loose[first.number]:
            free = place(rest, node, free)
        return max(free, y + height + _DOWN)

    bottom = _MARGIN
    for origin in children[None]:
        bottom = place([origin], None, bottom)
    right = max((node.x for node in nodes), default=0) + WIDTH
    return Graph(nodes, right + _MARGIN, bottom - _DOWN + _MARGIN)


def _edge(parent: Node, x: int, y: int) -> str:
    left, top, bottom = parent.x + WIDTH, parent.y + _PORT, y + _PORT
    if top == bottom:
        return f"M{left} {top}H{x - 2}"
    return f"M{left} {top}h{_TURN - 8}q8 0 8 8V{bottom - 8}q0 8 8 8H{x - 2}"
