"""The rules of the GraphML witness format, version 1.0, written independently of Vouch's writer."""

import hashlib
import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

GRAPHML = "http://graphml.graphdrawing.org/xmlns"
NAMESPACES = {"": GRAPHML, "xsi": "http://www.w3.org/2001/XMLSchema-instance"}
GRAPH_VALUES = {
    "witness-type": "violation_witness|correctness_witness",
    "sourcecodelang": "C",
    "producer": r"\S+ \S+",
    "specification": r"CHECK\( init\([\w$]+\(\)\), LTL\(G .+\) \)",
    "programfile": ".+",
    "programhash": "[0-9a-f]{64}",
    "architecture": "32bit|64bit",
    "creationtime": r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(Z|[+-]\d\d:\d\d)",
}
TYPE_VALUES = {"string": ".+", "int": r"\d+", "boolean": "true|false"}
KEY_TYPES = {"entry": "boolean", "violation": "boolean", "sink": "boolean", "enterLoopHead": "boolean",
             "startline": "int", "endline": "int", "startoffset": "int", "endoffset": "int"}
FORBIDDEN_KEYS = {
    "violation_witness": {"invariant", "invariant.scope"},
    "correctness_witness": {"violation", "sink", "cyclehead", "assumption", "assumption.scope",
                            "assumption.resultfunction"},
}
CALL = re.compile(r"\b(?!sizeof\b|void\b)[A-Za-z_]\w*\s*\(")


def children(element: Element, name: str) -> list[Element]:
    return element.findall(f"{{{GRAPHML}}}{name}")


def data_of(element: Element) -> dict[str, str]:
    return {data.get("key", ""): (data.text or "").strip() for data in children(element, "data")}


def graph_of(witness: Path) -> Element:
    return children(ElementTree.parse(witness).getroot(), "graph")[0]


def check_keys(root: Element, graph: Element) -> Iterator[str]:
    keys = {key.get("id", ""): key for key in children(root, "key")}
    if len(keys) != len(children(root, "key")):
        yield "a key is declared twice"
    for name, key in keys.items():
        defaults = [default.text for default in children(key, "default")]
        if key.get("for") not in ("graph", "node", "edge") or not key.get("attr.name"):
            yield f"the key '{name}' lacks its domain or its name"
        if key.get("attr.type") != KEY_TYPES.get(name, "string"):
            yield f"the key '{name}' has the wrong type"
        if len(defaults) > 1 or (key.get("attr.type") == "boolean" and defaults not in ([], ["false"])):
            yield f"the key '{name}' has a wrong default"
    owners = {"graph": [graph], "node": children(graph, "node"), "edge": children(graph, "edge")}
    for domain, elements in owners.items():
        for element in elements:
            names = [data.get("key") for data in children(element, "data")]
            for name, value in data_of(element).items():
                if name not in keys or keys[name].get("for") != domain:
                    yield f"the key '{name}' is not declared for a {domain}"
                if not re.fullmatch(TYPE_VALUES[KEY_TYPES.get(name, "string")], value):
                    yield f"the key '{name}' cannot hold '{value}'"
                if names.count(name) > 1 and name != "specification":
                    yield f"the key '{name}' is repeated"


def check_header(graph: Element, program: bytes) -> Iterator[str]:
    header = data_of(graph)
    if graph.get("edgedefault") != "directed":
        yield "the graph is not directed"
    yield from (f"the graph lacks '{name}'" for name in GRAPH_VALUES if name not in header)
    for data in children(graph, "data"):
        if not re.fullmatch(GRAPH_VALUES.get(data.get("key", ""), ".*"), data.text or ""):
            yield f"the key '{data.get('key')}' cannot hold '{data.text}'"
    if header.get("programhash") != hashlib.sha256(program).hexdigest():
        yield "the hash is not the program's"


def check_data(data: dict[str, str], kind: str, program: bytes) -> Iterator[str]:
    yield from (f"a {kind} cannot have '{name}'" for name in FORBIDDEN_KEYS.get(kind, set()) & set(data))
    for name in ("assumption", "invariant"):
        if CALL.search(data.get(name, "")):
            yield f"the {name} '{data[name]}' calls a function"
    if r"\result" in data.get("assumption", "") and "assumption.resultfunction" not in data:
        yield r"\result has no function"
    if data.get("control", "condition-true") not in ("condition-true", "condition-false"):
        yield f"'{data['control']}' is no branch"
    for name in ("startline", "endline"):
        if data.get(name, "").isdigit() and not 1 <= int(data[name]) <= program.count(b"\n") + 1:
            yield f"the program has no line {data[name]}"
    for name in ("startoffset", "endoffset"):
        if data.get(name, "").isdigit() and int(data[name]) >= len(program):
            yield f"the program has no offset {data[name]}"


def check_automaton(graph: Element, kind: str) -> Iterator[str]:
    nodes = {node.get("id", ""): data_of(node) for node in children(graph, "node")}
    flagged = {flag: {name for name, data in nodes.items() if data.get(flag) == "true"}
               for flag in ("entry", "violation", "sink")}
    successors: dict[str, list[str]] = {name: [] for name in nodes}
    if len(nodes) != len(children(graph, "node")):
        yield "two nodes share an id"
    if len(flagged["entry"]) != 1:
        yield "there is not exactly one entry"
    for edge in children(graph, "edge"):
        source, target = edge.get("source", ""), edge.get("target", "")
        if source not in nodes or target not in nodes:
            yield "an edge ends at no node"
            continue
        successors[source].append(target)
        if source == target or source in flagged["sink"]:
            yield f"an edge is a loop, or leaves the sink '{source}'"
        if "invariant" in nodes[target] and data_of(edge).get("enterLoopHead") != "true":
            yield f"the invariant of '{target}' is not at a loop head"
    reached, pending = set(), list(flagged["entry"])
    while pending:
        if (name := pending.pop()) not in reached:
            reached.add(name)
            pending += successors[name]
    if kind == "violation_witness" and not reached & flagged["violation"]:
        yield "no path leads to a violation"


def broken_rules(witness: Path, program: Path) -> list[str]:
    try:
        namespaces = dict(item for _, item in ElementTree.iterparse(witness, ["start-ns"]))
        root = ElementTree.parse(witness).getroot()
    except ElementTree.ParseError as error:
        return [f"it is not XML: {error}"]
    if namespaces != NAMESPACES or root.tag != f"{{{GRAPHML}}}graphml" or len(children(root, "graph")) != 1:
        return ["the root is not graphml with both namespaces and one graph"]
    graph = children(root, "graph")[0]
    kind = data_of(graph).get("witness-type", "")
    text = program.read_bytes()
    problems = [*check_keys(root, graph), *check_header(graph, text), *check_automaton(graph, kind)]
    for element in children(graph, "node") + children(graph, "edge"):
        problems += check_data(data_of(element), kind, text)
    return problems
