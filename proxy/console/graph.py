"""A trace laid out as a tree from left to right."""

from collections import defaultdict
from typing import NamedTuple

from memsieve.proxy.incident.memories import Memory
from memsieve.proxy.incident.trace import Trace

WIDTH, HEIGHT = 280, 136
_ACROSS, _DOWN, _MARGIN = 104, 18, 4
_LABEL_ROOM = 76


class Node(NamedTuple):
    memory: Memory
    x: int
    y: int
    readers: list[str]
    edge: str | None
    """The SVG path from its parent."""


class Graph(NamedTuple):
    nodes: list[Node]
    width: int
    height: int
    node_width: int = WIDTH
    node_height: int = HEIGHT


def lay_out(trace: Trace) -> Graph:
    """A memory shares a row with its first child, which has the strongest evidence."""
    numbers = {memory.number for memory in trace.memories}
    children: dict[int | None, list[Memory]] = defaultdict(list)
    for memory in trace.memories:
        children[memory.parent if memory.parent in numbers else None].append(memory)
    readers: dict[int, dict[str, None]] = defaultdict(dict)
    for read in trace.reads:
        readers[read.memory][read.principal] = None
    nodes: list[Node] = []

    def place(memory: Memory, parent: Node | None, row: int) -> int:
        """Returns the next free row."""
        x, y = parent.x + WIDTH + _ACROSS if parent else _MARGIN, _MARGIN + row * (HEIGHT + _DOWN)
        node = Node(memory, x, y, list(readers[memory.number]), parent and _edge(parent, x, y))
        nodes.append(node)
        free = row
        for child in children[memory.number]:
            free = place(child, node, free)
        return max(free, row + 1)

    rows = 0
    for origin in children[None]:
        rows = place(origin, None, rows)
    right = max((node.x for node in nodes), default=0) + WIDTH
    return Graph(nodes, right + _MARGIN, rows * (HEIGHT + _DOWN) - _DOWN + 2 * _MARGIN)


def _edge(parent: Node, x: int, y: int) -> str:
    left, top, bottom = parent.x + WIDTH, parent.y + HEIGHT // 2, y + HEIGHT // 2
    if top == bottom:
        return f"M{left} {top}H{x - 2}"
    turn = x - _LABEL_ROOM - 12
    return f"M{left} {top}H{turn - 8}q8 0 8 8V{bottom - 8}q0 8 8 8H{x - 2}"
