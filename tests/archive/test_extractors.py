import io
from email.message import EmailMessage

import pytest

from spanmill.archive.extractors import EXTRACTORS, PLAIN_KINDS, extract
from spanmill.archive.items import Item

FLEW = "Mayor Orla Venn flew to Lisbon on Friday."


def extracted(kind, data):
    return extract(Item("source", kind, data.encode() if isinstance(data, str) else data))


def paragraph(*runs):
    return f"<w:p>{''.join(runs)}</w:p>"


def run(text):
    return f"<w:r><w:t>{text}</w:t></w:r>"


@pytest.mark.parametrize("kind", sorted(PLAIN_KINDS))
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "windows-1252"])
def test_plain_text_is_only_decoded(kind, encoding):
    text = " # Zoë’s *day*\r\n\r\nLisbon\n"
    found = extracted(kind, text.encode(encoding))
    assert found.text == text and bool(found.note) == (encoding == "windows-1252")


@pytest.mark.parametrize("kind", sorted(EXTRACTORS.keys() - {"pdf", "docx"}))
@pytest.mark.parametrize("data", [b"", b"\xef\xbb\xbf", b" \r\n\t"])
def test_whitespace_is_no_text(kind, data):
    assert extracted(kind, data).refusal.status == "no_text"


def test_binary_data_is_not_text_but_a_stray_nul_is():
    assert extracted("text", FLEW.encode("utf-16-le")).refusal.status == "failed"
    assert extracted("text", f"{FLEW}\0").text == f"{FLEW}\0"


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<p>Or<b>la</b>\n  <a>Venn</a><p>Lisbon", "Orla Venn\n\nLisbon"),
        ("<title>News</title><style>p{}</style><script>x</script><nav>Home</nav><!-- no -->", "News\n\nHome"),
        ("<table><tr><td>Orla<td>Lisbon</table>after", "Orla\n\nLisbon\n\nafter"),
        ("a<br>b<br><br>c &amp; Zo&euml;&nbsp;Q", "a\nb\n\nc & Zoë\xa0Q"),
        ("<pre>a\n<b>b</b>\n\n&lt;c&gt;</pre>d\ne", "a\nb\n\n<c>\n\nd e"),
        ("<p>a</p></body></html><p>b", "a\n\nb"),
        ("<div>" * 3000 + "deep", "deep"),
        ('<meta charset="windows-1251"><p>Орла'.encode("cp1251"), "Орла"),
        ('<meta charset="iso-8859-1"><p>Zoë’s'.encode("cp1252"), "Zoë’s"),
        ('<meta charset="utf-16"><p>Zoë', "Zoë"),
        ('<meta charset="koi8-r"><p>Zoë'.encode("utf-16"), "Zoë"),
        ("<p>Zoë".encode("cp1252"), "Zoë"),
    ],
    ids=range(12),
)
def test_html_gives_the_text_a_reader_sees(markup, text):
    assert extracted("html", markup).text == text


def test_pdf_pages_start_where_they_say(build):
    found = extracted("pdf", build.pdf("Mayor Orla", "Venn left.", None, "The end."))
    assert found.text == "Mayor Orla\nVenn left.\n\nThe end."
    assert found.page_starts == [0, 11, 22, 23]
    assert found.note == "No text layer (a scan needs OCR) on page 3."


def test_pdf_words_come_out_whole(build):
    found = extracted("pdf", build.pdf("The firm in Lis-\nbon paid Brell-\nOstin in Alder-", "wick."))
    assert found.text == "The firm in Lisbon paid Brell-Ostin in Alderwick."
    assert found.text[found.page_starts[1] :] == "wick."


def test_a_pdf_heading_is_a_paragraph_of_its_own(build):
    text = "Harbour Report\n\nMayor Orla\nVenn flew to\nLisbon.\n\nShe left."
    assert extracted("pdf", build.pdf(text)).text == text
    assert extracted("pdf", build.pdf("In Lis-\nbon\n\nOrla\nVenn")).text == "In Lisbon\n\nOrla\nVenn"


def test_pdf_ligatures_are_spelt_out_and_offsets_count_code_points():
    from reportlab.pdfbase import pdfmetrics, ttfonts
    from reportlab.pdfgen.canvas import Canvas

    out = io.BytesIO()
    pdfmetrics.registerFont(ttfonts.TTFont("Vera", "Vera.ttf"))
    canvas = Canvas(out, pageCompression=0, initialFontName="Vera")
    for text in ("~ Orla", "Venn ﬂew"):
        canvas.drawString(72, 700, text)
        canvas.showPage()
    canvas.save()
    data = out.getvalue().replace(b"<7E> <007E>", b"<7E> <D83DDE80>")
    found = extracted("pdf", data)
    assert (found.text, found.page_starts) == ("🚀 Orla\nVenn flew", [0, 7])


def test_a_pdf_without_text_says_why(build):
    scan, locked = extracted("pdf", build.pdf(None)), extracted("pdf", build.pdf(FLEW, password="x"))
    assert scan.refusal.status == "no_text" and "OCR" in scan.refusal.reason
    assert locked.refusal.status == "failed" and "password" in locked.refusal.reason
    assert extracted("pdf", b"%PDF-1.7 and no more").refusal.status == "failed"


def test_docx_gives_every_part_once(build):
    box = f"<w:txbxContent>{paragraph(run('Box'))}</w:txbxContent>"
    body = paragraph(
        "<w:pPr><w:tabs><w:tab/></w:tabs></w:pPr>",
        run("Or"),
        f"<w:r><mc:AlternateContent><mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>",
        "</mc:AlternateContent><w:instrText>PAGE</w:instrText></w:r>",
        f"<w:ins>{run('la')}</w:ins><w:del><w:r><w:delText>son</w:delText><w:br/></w:r></w:del>",
        f"<w:moveFrom>{run('moved')}</w:moveFrom><w:r><w:tab/></w:r>",
        run("Venn &amp; Co"),
    )
    table = (
        f"<w:tbl><w:tr><w:tc>{paragraph(run('A'))}</w:tc><w:tc>{paragraph(run('B'))}</w:tc></w:tr></w:tbl>"
    )
    others = {name: paragraph(run(name)) for name in ("footer1", "header1", "comments", "footnotes")}
    found = extracted("docx", build.word_xml(**others, document=body + table))
    assert found.text.split("\n\n") == ["Orla\tVenn & Co", "Box", "A", "B", *reversed(others)]


def test_docx_entities_are_never_resolved(build, write):
    xml = f'<!DOCTYPE p [<!ENTITY e SYSTEM "{write("secret").as_uri()}">]><p><t>&e;</t></p>'
    assert extracted("docx", build.zip({"word/document.xml": xml})).refusal.status == "failed"


def test_email_headers_and_charsets_are_decoded():
    message = (
        b"From: =?utf-8?q?Zo=C3=AB?= Quill <zoe@example.org>\r\nTo: Venn, Orla;\r\n Ren\xe9 Tam\r\n"
        b"Cc: Bj\xc3\xb6rn\r\nSubject: =?iso-8859-1?q?Caf=E9?=\r\n =?utf-8?b?cw==?=\r\nX-Other: no\r\n"
        b"Content-Type: text/html; charset=koi8-r\r\n\r\n" + "<p>Орла<p>Венн".encode("koi8-r")
    )
    assert extracted("email", message).text.split("\n\n") == [
        "From: Zoë Quill <zoe@example.org>",
        "To: Venn, Orla; René Tam",
        "Cc: Björn",
        "Subject: Cafés",
        "Орла",
        "Венн",
    ]


@pytest.mark.parametrize("plain", [FLEW, "Use HTML.", ""])
def test_email_gives_one_alternative_and_every_inline_part(plain):
    message = EmailMessage()
    message.set_content(plain)
    message.add_alternative(f"<p>{FLEW}</p>", subtype="html")
    message.add_attachment("Not the body.", filename="a.txt")
    message.add_attachment("Sent from Alderwick.", disposition="inline")
    assert extracted("email", message.as_bytes()).text == f"{FLEW}\n\nSent from Alderwick."


def test_email_with_an_unknown_charset_or_a_lost_boundary_is_still_read():
    for content_type in ("text/plain; charset=unheard-of", "multipart/mixed; boundary=gone"):
        assert extracted("email", f"Content-Type: {content_type}\n\nZoë left.").text == "Zoë left."


def test_a_pdf_keeps_the_cells_of_a_row_apart():
    from reportlab.pdfgen.canvas import Canvas

    canvas = Canvas(out := io.BytesIO())
    for x, cell in ((72, "Orla  Venn"), (200, "Lisbon"), (300, "2026")):
        canvas.drawString(x, 700, cell)
    canvas.save()
    assert [cell.split() for cell in extracted("pdf", out.getvalue()).text.split("\n\n")] == [
        ["Orla", "Venn"],
        ["Lisbon"],
        ["2026"],
    ]
