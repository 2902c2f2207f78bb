"""Writes a Rust program that uses every public item of a release, each with its exact signature.

Usage: make_api.py JSON_FOLDER OUT.rs, on the rustdoc JSON of the release's libraries. The program
stops compiling when a later version would break one written against that release.
"""

import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Node = dict[str, Any]

HEADER = """//! Every public item of a release, from `make_api.py`. It only has to compile. Never edit it.
#![allow(unused, nonstandard_style, irrefutable_let_patterns, clippy::all)]
"""
FOREIGN = {"ndarray": "avc_core::ndarray", "candle_core": "avc_metrics::candle_core", "serde_core": "serde"}
# No program can name these, or has a use for it.
UNNAMED_TRAITS = {"Drop", "Freeze", "StructuralPartialEq", "TrivialClone", "UnsafeUnpin"}


class Library:
    """One crate's rustdoc JSON, spelled as Rust."""

    def __init__(self, file: Path) -> None:
        self.docs = json.loads(file.read_text())
        self.self_type = "Self"
        self.elided = "'_"

    def item(self, number: int) -> Node:
        return dict(self.docs["index"][str(number)])

    def path(self, path: Node) -> str:
        crate, *modules, name = self.docs["paths"][str(path["id"])]["path"]
        start = f"std::{modules[0]}" if crate in ("std", "core", "alloc") else FOREIGN.get(crate, crate)
        return f"{start}::{name}{self.arguments(path['args'])}"

    def arguments(self, arguments: Node | None) -> str:
        if not arguments:
            return ""
        if call := arguments.get("parenthesized"):
            # A closure's elided lifetimes are its own.
            outer, self.elided = self.elided, "'_"
            text = f"({self.types(call['inputs'])}){self.returns(call['output'])}"
            self.elided = outer
            return text
        angled = arguments["angle_bracketed"]
        parts = [self.argument(argument) for argument in angled["args"]]
        for constraint in angled["constraints"]:
            parts.append(f"{constraint['name']} = {self.type(constraint['binding']['equality']['type'])}")
        return f"<{', '.join(parts)}>" if parts else ""

    def argument(self, argument: Node) -> str:
        return self.lifetime(argument["lifetime"]) if "lifetime" in argument else self.type(argument["type"])

    def lifetime(self, name: str | None) -> str:
        return self.elided if name in (None, "'_") else str(name)

    def types(self, types: list[Node]) -> str:
        return ", ".join(map(self.type, types))

    def returns(self, output: Node | None) -> str:
        return f" -> {self.type(output)}" if output else ""

    def type(self, node: Node) -> str:
        [(kind, inner)] = node.items()
        match kind:
            case "resolved_path":
                return self.path(inner)
            case "generic" if inner == "Self":
                return self.self_type
            case "generic" | "primitive":
                return str(inner)
            case "tuple":
                return f"({self.types(inner)})"
            case "slice":
                return f"[{self.type(inner)}]"
            case "array":
                return f"[{self.type(inner['type'])}; {inner['len']}]"
            case "borrowed_ref":
                mutable = "mut " if inner["is_mutable"] else ""
                return f"&{self.lifetime(inner['lifetime'])} {mutable}({self.type(inner['type'])})"
            case "impl_trait":
                return f"impl {self.bounds(inner)}"
            case "dyn_trait":
                return "dyn " + " + ".join(self.path(bound["trait"]) for bound in inner["traits"])
        raise ValueError(f"no spelling for {node}")

    def bounds(self, bounds: list[Node]) -> str:
        return " + ".join(map(self.bound, bounds))

    def bound(self, bound: Node) -> str:
        if "use" in bound:
            return f"use<{', '.join(name for capture in bound['use'] for name in capture.values())}>"
        return str(bound["outlives"]) if "outlives" in bound else self.path(bound["trait_bound"]["trait"])

    def parameters(self, *generics: Node) -> list[str]:
        """Lifetimes come first, as Rust demands."""
        spelled = []
        for parameter in (parameter for each in generics for parameter in each["params"]):
            kind = parameter["kind"].get("type")
            if kind is None:
                spelled.append(parameter["name"])
            elif not kind["is_synthetic"]:
                spelled.append(f"{parameter['name']}: {self.bounds(kind['bounds'])}")
        return sorted(spelled, key=lambda parameter: not parameter.startswith("'"))

    def conditions(self, *generics: Node) -> str:
        found = [condition["bound_predicate"] for each in generics for condition in each["where_predicates"]]
        return "".join(f"{self.type(each['type'])}: {self.bounds(each['bounds'])}," for each in found)

    def call(self, name: str, callee: str, function: Node, *outer: Node) -> str:
        """A function of the same signature, which passes its arguments on."""
        generics, inputs = [*outer, function["generics"]], function["sig"]["inputs"]
        parameters = self.parameters(*generics)
        types = [self.type(kind) for _, kind in inputs]
        if inputs and inputs[0][0] == "self" and types[0].startswith("&'_"):
            parameters.insert(0, "'this")
            types[0] = types[0].replace("'_", "'this", 1)
            self.elided = "'this"
        output = self.returns(function["sig"]["output"])
        self.elided = "'_"
        names = ["this" if name == "self" else name if name.isidentifier() else "pair" for name, _ in inputs]
        arguments = ", ".join(f"{name}: {kind}" for name, kind in zip(names, types, strict=True))
        head = f"fn {name}<{', '.join(parameters)}>({arguments}){output} where {self.conditions(*generics)}"
        return f"{head} {{ {callee}({', '.join(names)}) }}"

    def module(self, path: str, module: Node) -> Iterator[str]:
        for entry in map(self.item, module["inner"]["module"]["items"]):
            export = entry["inner"].get("use")
            name = export["name"] if export else entry["name"]
            yield f"use {path}::{name} as _;"
            if export is None:
                yield from self.uses(f"{path}::{name}", entry)
            elif str(export["id"]) in self.docs["index"]:
                yield from self.uses(f"{path}::{name}", self.item(export["id"]))

    def uses(self, path: str, item: Node) -> Iterator[str]:
        [(kind, inner)] = item["inner"].items()
        name = path.replace("::", "_")
        match kind:
            case "module":
                yield from self.module(path, item)
            case "function":
                yield self.call(name, path, inner)
            case "constant":
                yield f"const _: {self.type(inner['type'])} = {path};"
            case "type_alias":
                yield f"fn {name}<'a>(value: {path}<'a>) -> {self.type(inner['type'])} {{ value }}"
            case "trait":
                yield from self.implementation(path, name, inner)
            case "struct" | "enum":
                yield from self.contents(path, name, item)
                yield from self.methods(name, inner["impls"])

    def pattern(self, path: str, name: str, item: Node, layout: Any) -> Iterator[str]:
        """Yields a check of each field's type, and last a pattern for the struct or variant."""
        shape = {} if isinstance(layout, str) else layout.get("plain") or layout.get("struct") or {}
        numbers = shape.get("fields") or ([] if isinstance(layout, str) else layout.get("tuple", []))
        fields = [self.item(number) for number in numbers if number is not None]
        is_open = "non_exhaustive" in item["attrs"] or shape.get("has_stripped_fields") or None in numbers
        for field in fields:
            check = f"let _: {self.type(field['inner']['struct_field'])} = field;"
            yield f"if let {path} {{ {field['name']}: field, .. }} = make::<{name}>() {{ {check} }}"
        parts = [f"{field['name']}: _" for field in fields] + [".."] * bool(is_open)
        yield f"{path} {{ {', '.join(parts)} }}"

    def contents(self, path: str, name: str, item: Node) -> Iterator[str]:
        """Fields and variants. A match or a pattern without `..` also forbids new ones."""
        [inner] = item["inner"].values()
        names = [parameter["name"] for parameter in inner["generics"]["params"]]
        own = f"{path}<{', '.join(names)}>"
        if "variants" in inner:
            variants = map(self.item, inner["variants"])
            forms = [(f"{path}::{each['name']}", each, each["inner"]["variant"]["kind"]) for each in variants]
        else:
            forms = [(path, item, inner["kind"])]
        checks, arms = [], []
        for form_path, form, layout in forms:
            *fields, pattern = self.pattern(form_path, own, form, layout)
            checks += fields
            arms.append(f"{pattern} => {{}}")
        if "variants" in inner and "non_exhaustive" in item["attrs"]:
            arms.append("_ => {}")
        body = f"{' '.join(checks)} match make::<{own}>() {{ {' '.join(arms)} }}"
        yield f"fn {name}<{', '.join(names)}>() {{ {body} }}"

    def methods(self, name: str, blocks: list[int]) -> Iterator[str]:
        traits: dict[tuple[str, str, str], list[str]] = {}
        for block in (self.item(number)["inner"]["impl"] for number in blocks):
            trait, generics = block["trait"], block["generics"]
            if block["blanket_impl"] or block["is_negative"] or (trait and trait["path"] in UNNAMED_TRAITS):
                continue
            self.self_type = self.type(block["for"])
            if trait:
                key = (", ".join(self.parameters(generics)), self.conditions(generics), self.self_type)
                traits.setdefault(key, []).append(self.path(trait))
                continue
            for member in map(self.item, block["items"]):
                callee = f"<{self.self_type}>::{member['name']}"
                if function := member["inner"].get("function"):
                    yield self.call(f"{name}_{member['name']}", callee, function, generics)
                else:
                    yield f"const _: {self.type(member['inner']['assoc_const']['type'])} = {callee};"
        for (parameters, conditions, kind), bounds in traits.items():
            # A condition on the inner function is checked where the outer one names it.
            wanted = f"fn wanted<{parameters}>() where {conditions} {kind}: {' + '.join(bounds)} {{}}"
            types = [part.split(":")[0] for part in parameters.split(", ") if part and part[0] != "'"]
            found = f"fn found<{parameters}>() where {conditions} {{ wanted::<{', '.join(types)}>() }}"
            yield f"const _: () = {{ {wanted} {found} }};".replace("'_", "'static")

    def implementation(self, path: str, name: str, trait: Node) -> Iterator[str]:
        """Calls each method, and implements the trait with those that it requires."""
        self.self_type = f"Own_{name}"
        required = []
        for member in map(self.item, trait["items"]):
            function = member["inner"]["function"]
            yield self.call(f"{name}_{member['name']}", f"{path}::{member['name']}", function)
            if not function["has_body"]:
                inputs = ", ".join(f"{name}: {self.type(kind)}" for name, kind in function["sig"]["inputs"])
                output = self.returns(function["sig"]["output"])
                required.append(f"fn {member['name']}({inputs}){output} {{ make() }}")
        if "::sealed::" not in self.defining_paths(trait["bounds"]):
            yield f"struct {self.self_type}; impl {path} for {self.self_type} {{ {' '.join(required)} }}"

    def defining_paths(self, bounds: list[Node]) -> str:
        numbers = [str(bound["trait_bound"]["trait"]["id"]) for bound in bounds if "trait_bound" in bound]
        return " ".join("::".join(self.docs["paths"][number]["path"]) for number in numbers)


def main(folder: Path, out: Path) -> None:
    lines = [HEADER, "fn make<T>() -> T { unreachable!() }"]
    for file in sorted(folder.glob("avc_*.json")):
        library = Library(file)
        lines += [f"#[rustfmt::skip]\nmod of_{file.stem} {{", "use super::make;"]
        lines += library.module(file.stem, library.item(library.docs["root"]))
        lines.append("}")
    out.write_text("\n".join(lines) + "\n")
    subprocess.run(["rustfmt", "--edition", "2024", out], check=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
