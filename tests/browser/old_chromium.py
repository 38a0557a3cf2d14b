"""Makes today's Chromium act as Chromium 85 does, by taking away what came later."""

import re

import tinycss2

# One of these spoils a whole rule, even in a list of selectors.
LATER_SELECTORS = re.compile(r":(has|is|where|focus-visible|modal|user-invalid)\b|:not\([^()]*[ ,>+~]| of |&")
LATER_PROPERTIES = re.compile(
    r"(inset|aspect-ratio|translate|rotate|scale|accent-color|scrollbar-\w+|text-wrap|container|field-sizing)(-.*)?"
    r"|(margin|padding|border)-(block|inline)(-width|-style|-color)?"
)
LATER_VALUES = re.compile(r"\d[dsl]v[hw]|\dr?lh|\dcq|color-mix|light-dark|oklch|subgrid|\bclip\b|\" / \"")
LATER_AT_RULES = re.compile(r"@(layer|container|scope|starting-style|supports)|[<>]")
# A flex container took only flex-start and flex-end.
LATER_ALIGNMENT = re.compile(r"justify-content: *(start|end|left|right)$")
REMOVE_LATER_SCRIPT = """
for (const each of [Element, Document, DocumentFragment]) delete each.prototype.replaceChildren;
for (const name of ["at", "findLast", "findLastIndex", "toSorted", "toReversed", "with"]) delete Array.prototype[name];
for (const name of ["checkVisibility", "moveBefore", "setHTMLUnsafe"]) delete Element.prototype[name];
delete String.prototype.at, delete Object.hasOwn, delete Object.groupBy, delete Promise.withResolvers;
delete AbortSignal.abort, delete AbortSignal.any, delete AbortSignal.timeout;
delete window.structuredClone, delete Document.parseHTMLUnsafe, delete HTMLElement.prototype.inert;
"""


def make_old(context):
    def stylesheet(route):
        url = re.sub("//[^:/]+", "//127.0.0.1", route.request.url, count=1)
        route.fulfill(content_type="text/css", body=understood(route.fetch(url=url).text()))

    context.add_init_script(REMOVE_LATER_SCRIPT)
    context.route("**/*.css", stylesheet)


def understood(css):
    return "\n".join(map(_rule, tinycss2.parse_stylesheet(css, skip_comments=True, skip_whitespace=True)))


def _rule(rule):
    head = tinycss2.serialize(rule.prelude)
    if rule.type == "at-rule":
        head = f"@{rule.at_keyword}{head}"
        return "" if LATER_AT_RULES.search(head) else f"{head}{{{understood(rule.content)}}}"
    if LATER_SELECTORS.search(head):
        return ""
    contents = tinycss2.parse_blocks_contents(rule.content, skip_comments=True, skip_whitespace=True)
    return f"{head}{{{';'.join(each.serialize() for each in contents if _is_understood(each))}}}"


def _is_understood(declaration):
    if declaration.type != "declaration" or LATER_PROPERTIES.fullmatch(declaration.name):
        return False
    return not (
        LATER_VALUES.search(tinycss2.serialize(declaration.value)) or LATER_ALIGNMENT.match(declaration.serialize())
    )
