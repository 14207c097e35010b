"""Turns a handler's reply into JSON. Keys go into camelCase, and a field that defaults to None is left out if it is."""

import re
from typing import Any

import attrs
import cattrs
from cattrs.gen import make_dict_unstructure_fn, override

_converter = cattrs.Converter(unstruct_collection_overrides={tuple: list})


@_converter.register_unstructure_hook_factory(attrs.has)
def _camel_cased(reply: type) -> Any:
    keys: dict[str, Any] = {
        field.name: override(
            rename=re.sub(r"_(.)", lambda match: match[1].upper(), field.name), omit_if_default=field.default is None
        )
        for field in attrs.fields(reply)
    }
    return make_dict_unstructure_fn(reply, _converter, **keys)


def as_json(reply: object) -> Any:
    return _converter.unstructure(reply)
