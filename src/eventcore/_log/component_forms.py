"""Holds components, as somebody has typed them, against the form that their game gives them."""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

import msgspec
from msgspec import inspect

from eventcore._base import limits
from eventcore._base.text import listing, quote, unknown, visible

_type_of = cache(inspect.type_info)


def with_names_as_text(components: object, form: type) -> object:
    """The same, with text for each whole number that stands where a name belongs, such as a space's."""
    return _as_text(components, _type_of(form), limits.NESTING)


def fault_in(components: object, form: type) -> str:
    """Names the innermost key that does not fit, and says in words what belongs there."""
    if fault := next(_faults(components, _type_of(form), "", ""), None):
        return fault
    try:
        msgspec.convert(components, form)
    except msgspec.ValidationError as error:
        return f"Components: {visible(str(error)[:200])}."
    return ""


def _as_text(value: object, form: inspect.Type | None, depth: int) -> object:
    form = _required(form)
    if type(value) is int and isinstance(form, inspect.StrType) and abs(value) <= limits.INTEGER:
        return str(value)
    if not (depth and (parts := list(_parts(value, form)))):
        return value
    changed = {key: _as_text(item, inner, depth - 1) for key, item, inner in parts}
    return changed if isinstance(value, Mapping) else list(changed.values())


def _faults(value: object, form: inspect.Type | None, key: str, item: str) -> Iterator[str]:
    form = _required(form)
    where = f"Components, at {quote(key)}{item}:" if key else "Components:"
    if wanted := _wanted(value, form):
        yield f"{where} this must be {wanted}, not {_given(value)}."
    if isinstance(form, inspect.StructType) and isinstance(value, Mapping):
        names = [field.encode_name for field in form.fields]
        strangers = [name for name in value if name not in names] if form.forbid_unknown_fields else []
        yield from (f"{where} {unknown('key', name, names)}" for name in strangers)
    for name, part, inner in _parts(value, form):
        if isinstance(value, Mapping):
            yield from _faults(part, inner, f"{key}.{name}" if key else name, item)
        else:
            yield from _faults(part, inner, key, f"{item}, item {name + 1}")
    if isinstance(form, inspect.StructType) and isinstance(value, Mapping):
        required = (field.encode_name for field in form.fields if field.required)
        yield from (f"{where} the key {quote(name)} is missing." for name in required if name not in value)


def _wanted(value: object, form: inspect.Type | None) -> str | None:
    """What the value should have been, if it is of another kind."""
    match form:
        case _ if value is None:
            return None
        case inspect.IntType(ge=least, le=most):
            fits = (
                type(value) is int and (least is None or value >= least) and (most is None or value <= most)
            )
            bounds = f" from {least}" * (least is not None) + f" up to {most}" * (most is not None)
            return None if fits else f"a whole number{bounds}"
        case inspect.LiteralType(values=choices) if value not in choices:
            return listing(map(quote, choices), "or")
        case inspect.StrType() if not isinstance(value, str):
            return "text in quotes"
        case inspect.BoolType() if not isinstance(value, bool):
            return "true or false"
        case inspect.DictType() if not isinstance(value, Mapping):
            return "a table"
        case inspect.StructType(fields=fields) if not isinstance(value, Mapping):
            return f"a table such as {{ {fields[0].encode_name} = ... }}" if fields else "a table"
        case inspect.CollectionType() | inspect.TupleType() if not isinstance(value, list | tuple):
            return "a list in brackets"
    return None


def _given(value: object) -> str:
    if isinstance(value, Mapping | list | tuple):
        return "a table" if isinstance(value, Mapping) else "a list"
    return f"the text {quote(value)}" if isinstance(value, str) else str(value).lower()


def _parts(value: object, form: inspect.Type | None) -> Iterator[tuple[Any, object, inspect.Type | None]]:
    """Each key or index of a table or list, with its value and the form of that."""
    if isinstance(value, Mapping) and isinstance(form, inspect.StructType):
        fields = {field.encode_name: field.type for field in form.fields}
        yield from ((key, item, fields.get(key)) for key, item in value.items())
    elif isinstance(value, Mapping) and isinstance(form, inspect.DictType):
        yield from ((key, item, form.value_type) for key, item in value.items())
    elif isinstance(value, list | tuple) and isinstance(form, inspect.CollectionType):
        yield from ((at, item, form.item_type) for at, item in enumerate(value))


def _required(form: inspect.Type | None) -> inspect.Type | None:
    """`X` for `X | None`."""
    if isinstance(form, inspect.UnionType) and form.includes_none and len(form.types) == 2:
        return next(each for each in form.types if not isinstance(each, inspect.NoneType))
    return form
