"""Flat OpenDocument files and a PDF, made from their words, and reading them back."""

_SPACES = {
    name: f"urn:oasis:names:tc:opendocument:xmlns:{space}:1.0"
    for name, space in {
        **{name: name for name in ("office", "table", "text", "style", "presentation")},
        "draw": "drawing",
        "svg": "svg-compatible",
        "fo": "xsl-fo-compatible",
    }.items()
}
PAGE_BREAK = object()
_PLACEHOLDER = 'presentation:placeholder="true" presentation:style-name="p"'


def _document(kind, body, styles=""):
    spaces = " ".join(f'xmlns:{name}="{space}"' for name, space in _SPACES.items())
    return (
        f'<?xml version="1.0" encoding="UTF-8"?><office:document office:version="1.3" {spaces} '
        f'office:mimetype="application/vnd.oasis.opendocument.{kind}">'
        f"<office:automatic-styles>{styles}</office:automatic-styles>"
        f"<office:body><office:{kind}>{body}</office:{kind}></office:body></office:document>"
    )


def _table(name, rows, hidden=()):
    def cell(words):
        inside = f"<text:p>{words}</text:p>" if words else ""
        return f"<table:table-cell>{inside}</table:table-cell>"

    lines = (
        f'<table:table-row table:visibility="{"filter" if number in hidden else "visible"}">'
        f"{''.join(map(cell, row or ['']))}</table:table-row>"
        for number, row in enumerate(rows, 1)
    )
    columns = f'<table:table-column table:number-columns-repeated="{max(map(len, rows))}"/>'
    return f'<table:table table:name="{name}">{columns}{"".join(lines)}</table:table>'


def text(blocks):
    """Each block is a paragraph, a table as a list of rows, or `PAGE_BREAK` before a paragraph."""
    body, style = [], ""
    for number, block in enumerate(blocks):
        if isinstance(block, list):
            body.append(_table(f"Table{number}", block))
        elif block is not PAGE_BREAK:
            body.append(f"<text:p{style}>{block}</text:p>")
        style = ' text:style-name="next"' if block is PAGE_BREAK else ""
    breaking = '<style:paragraph-properties fo:break-before="page"/>'
    styles = f'<style:style style:name="next" style:family="paragraph">{breaking}</style:style>'
    return _document("text", "".join(body), styles)


def sheets(hidden=(), **tables):
    """`hidden` are the numbers of rows that a filter has taken out."""
    return _document("spreadsheet", "".join(_table(name, rows, hidden) for name, rows in tables.items()))


def slides(pages, placeholders=()):
    """Each page is a list of text boxes, top to bottom. Empty `placeholders` lie below them."""

    def box(number, words, kind=""):
        place = f'svg:x="2cm" svg:y="{1 + 3 * number}cm" svg:width="20cm" svg:height="2cm"'
        role = f' presentation:class="{kind}" {_PLACEHOLDER}' if kind else ""
        inside = f"<text:p>{words}</text:p>" if words else ""
        return f"<draw:frame {place}{role}><draw:text-box>{inside}</draw:text-box></draw:frame>"

    empty = "".join(box(number, "", kind) for number, kind in enumerate(placeholders, max(map(len, pages))))
    style = '<style:style style:name="p" style:family="presentation"/>'
    boxes = ("".join(box(*each) for each in enumerate(page)) + empty for page in pages)
    return _document("presentation", "".join(f"<draw:page>{page}</draw:page>" for page in boxes), style)


def pdf(pages):
    """Each page is a list of lines in ASCII."""
    kids = " ".join(f"{4 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}/MediaBox[0 0 595 842]>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ]
    for lines in pages:
        drawn = "BT /F 12 Tf 72 780 Td 16 TL " + " ".join(f"({line}) '" for line in lines) + " ET"
        contents = f"/Contents {len(objects) + 2} 0 R"
        objects.append(f"<</Type/Page/Parent 2 0 R/Resources<</Font<</F 3 0 R>>>>{contents}>>")
        objects.append(f"<</Length {len(drawn)}>>\nstream\n{drawn}\nendstream")
    body, places = "%PDF-1.4\n", ""
    for number, content in enumerate(objects, 1):
        places += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    size = len(objects) + 1
    table = f"xref\n0 {size}\n0000000000 65535 f \n{places}"
    return f"{body}{table}trailer<</Size {size}/Root 1 0 R>>\nstartxref\n{len(body)}\n%%EOF\n"


def read_all(server, **arguments):
    """Every reply of `touche_read`, following `next_offset`."""
    replies = [server.ok("touche_read", **arguments)]
    while (offset := replies[-1]["next_offset"]) is not None:
        assert len(replies) < 500, replies[-1]
        replies.append(server.ok("touche_read", offset=offset, **arguments))
    assert all(len(reply.text.encode()) < 10_000 for reply in replies)
    return replies


def whole_text(server, **arguments):
    replies = read_all(server, **arguments)
    assert "truncated" not in replies[-1], replies[-1].data | {"text": "..."}
    return "".join(reply["text"] for reply in replies)


def whole_rows(server, **arguments):
    replies = read_all(server, **arguments)
    assert "truncated" not in replies[-1], replies[-1].data | {"rows": "..."}
    return [row for reply in replies for row in reply["rows"]]


def report(pages):
    """The blocks of a text with tables, empty lines and a paragraph longer than a page; and its words."""
    blocks = []
    for page in range(1, pages + 1):
        blocks += [PAGE_BREAK] * (page > 1)
        blocks += [f"Page {page}, paragraph {n}.{' Some words go here.' * 12}" for n in range(8)]
        if page % 6 == 1:
            blocks += [[["Item", "Sum"], [f"Tea {page}", ""], ["Café", "4"]], "", "After the table"]
        if page == 3:
            blocks += [" ".join(f"word{n}" for n in range(600))]
    lines = (
        "\n".join(map(" | ".join, b)) if isinstance(b, list) else b for b in blocks if b is not PAGE_BREAK
    )
    return blocks, "\n".join(lines)
