"""Turning a file into statements, without reading anything else and within limits."""

import codecs
import logging
import re
from collections import defaultdict
from io import BytesIO
from typing import Any, Self
from xml.parsers import expat
from xml.sax import SAXParseException
from xml.sax.xmlreader import AttributesNSImpl

from rdflib import RDF, Graph
from rdflib.exceptions import ParserError
from rdflib.parser import InputSource
from rdflib.plugins.parsers.notation3 import BadSyntax, RDFSink, SinkParser
from rdflib.plugins.parsers.rdfxml import RDFXMLHandler, create_parser

from dms.text.names import one_line
from rubrics.ontology.rdf.thesaurus import LONGEST_URI, MOST_BYTES, MOST_STATEMENTS, Unreadable

# Relative names resolve against this, so that they do not depend on where the file lay.
BASE = "https://ontology.invalid/"
XML_START = re.compile(rb"\xff\xfe|\xfe\xff|(\xef\xbb\xbf)?\s*<(\?xml|!|[\w:.-]+\s)")
LONG_PREFIX = re.compile(rf"(?i)(?:prefix\s+[^\s:]{{0,100}}:|base)\s*<[^<>]{{{LONGEST_URI}}}")
ENTITY_REFERENCE = re.compile(r"&([^&;#]+);")
LONGEST_VALUE = 100_000
PARSE_TYPE = (str(RDF), "parseType")

# rdflib logs a traceback for every ill-typed literal, in properties that are not read here.
logging.getLogger("rdflib.term").setLevel(logging.ERROR)


class Statements(Graph):
    """Takes what a parser finds, and keeps it by predicate and subject: several times faster than a real store."""

    def __init__(self) -> None:
        super().__init__(bind_namespaces="none")
        self.by_predicate: defaultdict[Any, dict[Any, list[Any]]] = defaultdict(dict)
        self.taken = 0

    def add(self, triple: tuple[Any, Any, Any]) -> Self:
        subject, predicate, value = triple
        self.taken += 1
        if self.taken > MOST_STATEMENTS:
            raise Unreadable("too many statements", most=MOST_STATEMENTS)
        self.by_predicate[predicate].setdefault(subject, []).append(value)
        return self

    def bind(self, *args: Any, **kwargs: Any) -> None:
        """Prefixes are not needed once the file is read."""

    def of(self, subject: Any, *predicates: Any) -> list[Any]:
        return [value for predicate in predicates for value in self.by_predicate[predicate].get(subject, ())]

    def pairs(self, predicate: Any) -> list[tuple[Any, Any]]:
        return [(subject, value) for subject, values in self.by_predicate[predicate].items() for value in values]


def parse(content: bytes) -> Statements:
    """Turtle (which includes N-Triples) or RDF/XML, told apart by content: `.owl` files come in both."""
    if len(content) > MOST_BYTES:
        raise Unreadable("too large", most=MOST_BYTES // 2**20)
    statements = Statements()
    (_parse_xml if XML_START.match(content) else _parse_turtle)(content, statements)
    return statements


def _parse_turtle(content: bytes, statements: Statements) -> None:
    content = content.removeprefix(codecs.BOM_UTF8)
    try:
        text = content.decode().replace("\r\n", "\n").replace("\r", "\n")
    except UnicodeDecodeError as error:
        raise Unreadable("encoding", line=content.count(b"\n", 0, error.start) + 1) from None
    if long := LONG_PREFIX.search(text):
        raise Unreadable("too long", line=text.count("\n", 0, long.start()) + 1)
    parser = SinkParser(RDFSink(statements), baseURI=BASE, turtle=True)
    try:
        parser.loadBuf(text + "\n")
    except Unreadable:
        raise
    # On some bad input the parser raises a bare Exception.
    except Exception as error:
        # Its own line count runs ahead when it backtracks; its offsets are right.
        offset, why = (error._i, error._why) if isinstance(error, BadSyntax) else (-1, str(error).partition("\n")[0])
        line = text.count("\n", 0, min(offset if offset >= 0 else parser.startOfLine, len(text.rstrip()))) + 1
        raise Unreadable("syntax", line=line, why=one_line(why[:200])) from None


class _FlatLiterals(RDFXMLHandler):
    """Reads marked-up text as plain text. rdflib would parse such a value all over again at each of its tags."""

    depth = 0

    def startElementNS(self, name: Any, qname: Any, attrs: Any) -> None:
        if self.depth:
            self.depth += 1
            return
        if attrs.get(PARSE_TYPE, "Resource") not in ("Resource", "Collection"):
            self.depth, self.pieces = 1, list[str]()
            attrs = AttributesNSImpl({key: value for key, value in attrs.items() if key != PARSE_TYPE}, {})
        super().startElementNS(name, qname, attrs)

    def characters(self, content: str) -> None:
        (self.pieces.append if self.depth else super().characters)(content)

    def endElementNS(self, name: Any, qname: Any) -> None:
        if self.depth == 1:
            super().characters("".join(self.pieces))
        self.depth = max(self.depth - 1, 0)
        if not self.depth:
            super().endElementNS(name, qname)


def _parse_xml(content: bytes, statements: Statements) -> None:
    _check_xml(content)
    source = InputSource(BASE)
    source.setByteStream(BytesIO(content))
    parser = create_parser(source, statements)
    parser.setContentHandler(_FlatLiterals(statements))
    try:
        parser.parse(source)
    except (ParserError, SAXParseException, ValueError, TypeError) as error:
        place = re.match(r".*?:(\d+):\d+: (.*)", str(error))
        line, why = place.groups() if place else (parser.getLineNumber(), str(error))  # type: ignore[attr-defined]
        raise Unreadable("syntax", line=int(line), why=why[:200]) from None


def _check_xml(content: bytes) -> None:
    """Ontology editors abbreviate namespaces with entities, so those stay; any that reach out or swell are refused."""
    parser = expat.ParserCreate()
    sizes = dict.fromkeys(["amp", "lt", "gt", "quot", "apos"], 1)
    total = value = 0

    def declared(name: str, is_parameter: bool, text: str | None, *source: object) -> None:
        inner = ENTITY_REFERENCE.findall(text or "")
        sizes[name] = len(text or "") + sum(sizes.get(other, LONGEST_URI) for other in inner)
        if text is None or is_parameter or "<" in text or sizes[name] > LONGEST_URI:
            raise Unreadable("entity", line=parser.CurrentLineNumber, name=name[:100])

    def read(text: str) -> None:
        nonlocal total, value
        total, value = total + len(text), value + len(text)
        if total > 2 * MOST_BYTES or value > LONGEST_VALUE:
            raise Unreadable("too long", line=parser.CurrentLineNumber)

    def opened(name: str, attributes: dict[str, str]) -> None:
        nonlocal value
        if not total and name.rpartition(":")[2] == "Ontology" and "ontologyIRI" in attributes:
            raise Unreadable("owl/xml")
        value = 0
        read("".join(attributes.values()))

    def skipped(name: str, is_parameter: bool) -> None:
        raise Unreadable("entity", line=parser.CurrentLineNumber, name=name[:100])

    parser.EntityDeclHandler, parser.SkippedEntityHandler = declared, skipped
    parser.StartElementHandler, parser.CharacterDataHandler = opened, read
    try:
        parser.Parse(content, True)
    except expat.ExpatError as error:
        raise Unreadable("syntax", line=error.lineno, why=expat.ErrorString(error.code)) from None
    except (LookupError, ValueError):
        raise Unreadable("encoding", line=1) from None
