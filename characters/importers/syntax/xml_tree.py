"""XML, read with entities off. Names of elements are in lower case, without their namespace."""

from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers.expat import ErrorString

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser, ParseError

from ..drafts import MAX_NESTING, Unreadable


class ShallowBuilder(TreeBuilder):
    depth = 0

    def start(self, tag: str, attrs: dict[str, str], /) -> Element:
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise Unreadable(f"The limit for XML is {MAX_NESTING} levels of nesting.")
        return super().start(tag.rpartition("}")[2].lower(), attrs)

    def end(self, tag: str, /) -> Element:
        self.depth -= 1
        return super().end(tag.rpartition("}")[2].lower())


def parse_xml(text: str) -> Element:
    # The declaration names an encoding that the text is no longer in, and may come after empty lines.
    head, declared, rest = text.partition("?>") if text.lstrip().startswith("<?xml") else ("", "", text)
    parser = DefusedXMLParser(target=ShallowBuilder(), forbid_dtd=True)
    try:
        parser.feed("\n" * head.count("\n") + rest if declared else text)
        root: Element = parser.close()
    except DefusedXmlException:
        raise Unreadable("XML with a DOCTYPE or entities of its own is not read. Take out its <!DOCTYPE …>.") from None
    except ParseError as error:
        raise Unreadable(f"This XML is broken at line {error.position[0]}: {ErrorString(error.code)}.") from None
    return root
