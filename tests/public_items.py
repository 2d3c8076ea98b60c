"""Fails if a library has lost or changed a public item: public_items.py OLD_DOC_FOLDER NEW_DOC_FOLDER CRATE...

It turns rustdoc's JSON for each crate into facts that a program may rely on, one line each.
Every old fact must still hold.
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Json = Any

# The `openapi` feature serves the server alone, and no program can name the compiler's own traits.
EXEMPT_TRAITS = ("utoipa::", "core::marker::Freeze", "core::marker::StructuralPartialEq", "core::marker::UnsafeUnpin")


class Crate:
    def __init__(self, file: Path) -> None:
        self.document = json.loads(file.read_text())

    def facts(self) -> set[str]:
        root = self.item(self.document["root"])
        return set(self.facts_of(root["name"], root))

    def item(self, number: int) -> Json:
        return self.document["index"].get(str(number))

    def full_name(self, number: int) -> str:
        """Our own types go by crate and name alone, since the private module that defines one may change."""
        path = self.document["paths"][str(number)]["path"]
        return "::".join([path[0], path[-1]] if path[0].startswith("lifejar") else path)

    def spell(self, value: Json) -> str:
        """A type or a list of bounds, without the numbers that differ from build to build."""
        if isinstance(value, list):
            return "[" + ", ".join(self.spell(part) for part in value) + "]"
        if not isinstance(value, dict):
            return str(value)
        if "id" in value and "path" in value:
            return self.full_name(value["id"]) + (self.spell(value["args"]) if value["args"] else "")
        parts = {key: self.spell(part) for key, part in value.items() if part not in (None, [], False)}
        return "{" + ", ".join(f"{key}: {part}" for key, part in parts.items()) + "}"

    def facts_of(self, path: str, item: Json) -> Iterator[str]:
        ((kind, inner),) = item["inner"].items()
        is_exhaustive = "non_exhaustive" not in item["attrs"]
        yield f"{path} is a {kind}"
        if kind == "module":
            yield from self.facts_of_members(path, inner["items"])
        elif kind in ("struct", "variant"):
            yield from self.facts_of_fields(path, inner["kind"], is_exhaustive)
        elif kind == "enum":
            yield from self.facts_of_members(path, inner["variants"])
            if is_exhaustive:
                names = sorted(self.item(number)["name"] for number in inner["variants"])
                yield f"{path} has only the variants {names}"
        elif kind == "function":
            inputs = [parameter_type for _name, parameter_type in inner["sig"]["inputs"]]
            yield f"{path} takes {self.spell(inputs)} and gives {self.spell(inner['sig']['output'])}"
            yield f"{path} is async: {inner['header']['is_async']}, unsafe: {inner['header']['is_unsafe']}"
            if inner["header"]["is_const"]:
                yield f"{path} is const"
        elif kind == "constant":
            yield f"{path} has the type {self.spell(inner['type'])} and the value {inner['const']['value']}"
        elif kind in ("assoc_const", "assoc_type", "type_alias"):
            yield f"{path} has the type {self.spell(inner['type'])}"
        else:
            sys.exit(f"{path}: this check does not know yet what a program may rely on in a {kind}")
        if "generics" in inner:
            yield f"{path} has the generics {self.spell(inner['generics'])}"
        for number in inner.get("impls", []):
            yield from self.facts_of_impl(path, self.item(number)["inner"]["impl"])

    def facts_of_members(self, parent: str, numbers: list[int]) -> Iterator[str]:
        for member in map(self.item, numbers):
            export = member["inner"].get("use")
            if export is None:
                yield from self.facts_of(f"{parent}::{member['name']}", member)
            elif self.item(export["id"]) is None:
                yield f"{parent}::{export['name']} is {self.full_name(export['id'])}"
            elif export["is_glob"]:
                yield from self.facts_of_members(parent, self.item(export["id"])["inner"]["module"]["items"])
            else:
                yield from self.facts_of(f"{parent}::{export['name']}", self.item(export["id"]))

    def facts_of_fields(self, path: str, layout: Json, is_exhaustive: bool) -> Iterator[str]:
        if isinstance(layout, str):
            numbers, has_private = [], False
        elif "tuple" in layout:
            numbers, has_private = layout["tuple"], None in layout["tuple"]
        else:
            (named,) = layout.values()
            numbers, has_private = named["fields"], named["has_stripped_fields"]
        fields = [self.item(number) for number in numbers if number is not None]
        for field in fields:
            yield f"{path}.{field['name']} has the type {self.spell(field['inner']['struct_field'])}"
        if is_exhaustive and not has_private:
            yield f"{path} is built from only the fields {sorted(field['name'] for field in fields)}"

    def facts_of_impl(self, path: str, block: Json) -> Iterator[str]:
        if block["trait"] is None:
            yield from self.facts_of_members(path, block["items"])
        elif not block["is_negative"] and block["blanket_impl"] is None:
            trait = self.spell(block["trait"])
            if not trait.startswith(EXEMPT_TRAITS):
                subject = f"{trait} for {self.spell(block['for'])}"
                yield f"{path}: there is {subject}"
                types = [number for number in block["items"] if "assoc_type" in self.item(number)["inner"]]
                yield from self.facts_of_members(f"{path}: {subject}", types)


def main() -> None:
    old_folder, new_folder, *names = sys.argv[1:]
    broken = 0
    for name in names:
        old = Crate(Path(old_folder, f"{name}.json")).facts()
        lost = sorted(old - Crate(Path(new_folder, f"{name}.json")).facts())
        for fact in lost:
            print(f"no longer true: {fact}")
        print(f"{'FAILED' if lost else 'ok'}: {len(old) - len(lost)} of {len(old)} facts about {name} still hold")
        broken += len(lost)
    sys.exit(1 if broken else 0)


if __name__ == "__main__":
    main()
