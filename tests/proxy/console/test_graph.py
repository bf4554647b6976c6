from itertools import combinations

from hypothesis import given, settings
from hypothesis import strategies as st

from memsieve.proxy.console.graph import WIDTH, lay_out
from memsieve.proxy.incident.memories import Memory
from memsieve.proxy.incident.trace import Trace


@settings(deadline=None, max_examples=50)
@given(st.lists(st.tuples(st.integers(0, 30), st.booleans()), min_size=1, max_size=30))
def test_each_memory_is_in_one_box_and_no_boxes_overlap(shape):
    memories = []
    for number, (pick, derived) in enumerate(shape, 1):
        parent = pick % number or None
        firm = parent is None or (derived and memories[parent - 1].firm)
        memories.append(
            Memory(number=number, parent=parent, firm=firm, tenant="", backend="", id="")
        )
    graph = lay_out(Trace(memories, [], []))
    assert sorted(m.number for node in graph.nodes for m in node.memories) == [
        m.number for m in memories
    ]
    for node in graph.nodes:
        assert node.x + WIDTH <= graph.width and node.y + node.height <= graph.height
        assert bool(node.edge) == bool(node.memories[0].parent)
    for a, b in combinations(graph.nodes, 2):
        assert a.x != b.x or a.y + a.height < b.y or b.y + b.height < a.y
