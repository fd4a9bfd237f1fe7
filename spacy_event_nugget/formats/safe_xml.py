"""Parse XML without expanding or fetching entities, and keep each element's line."""

import codecs
from typing import NoReturn
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from ..errors import InputError, shown
from .reading import File, read_bytes

# No attribute in a file can have this name.
_PLACE = "<place>"


def parse_xml(file: File) -> Element:
    data = read_bytes(file).removeprefix(codecs.BOM_UTF8)
    content = data.lstrip()
    skipped_lines = data.count(b"\n", 0, len(data) - len(content))
    builder, parser = TreeBuilder(), expat.ParserCreate()

    def place() -> str:
        return f"{file}, line {parser.CurrentLineNumber + skipped_lines}"

    def refuse_entity(name: str, *_: object) -> NoReturn:
        raise InputError(place(), f"the entity {shown(name)} is refused: only XML's five built-in ones are read.")

    parser.StartElementHandler = lambda tag, attributes: builder.start(tag, attributes | {_PLACE: place()})
    parser.EndElementHandler = builder.end
    parser.CharacterDataHandler = builder.data
    # A DOCTYPE is allowed, since ACE's files have one. Expat opens no DTD without a handler that does so.
    parser.EntityDeclHandler = parser.SkippedEntityHandler = refuse_entity
    try:
        parser.Parse(content, True)
    except InputError:
        raise
    except expat.ExpatError as error:
        raise InputError(place(), f"this is not well-formed XML: {expat.ErrorString(error.code)}.") from None
    except (ValueError, LookupError):
        raise InputError(place(), "its encoding is not supported. Save the file as UTF-8.") from None
    return builder.close()


def place_of(element: Element) -> str:
    return element.attrib[_PLACE]


def attribute(element: Element, name: str) -> str:
    if not (value := element.get(name, "").strip()):
        raise InputError(place_of(element), f"<{element.tag}> has no {name} attribute.")
    return value


def offset_attribute(element: Element, name: str) -> int:
    value = attribute(element, name)
    if not value.isdecimal() or len(value) > 15:
        raise InputError(place_of(element), f"{name} must be a count of characters, not {shown(value)}.")
    return int(value)


def child(element: Element, path: str) -> Element:
    if (found := element.find(path)) is None:
        raise InputError(place_of(element), f"<{element.tag}> has no <{path}>.")
    return found
