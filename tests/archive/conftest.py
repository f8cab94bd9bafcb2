import io
import json
import tarfile
import zipfile
from email.message import EmailMessage

import pytest

WORD = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
)


class Build:
    """Makes the bytes of real files."""

    @staticmethod
    def pdf(*pages, password=None):
        """Each page is its lines of text, or None for a scan."""
        from PIL import Image
        from reportlab.pdfgen.canvas import Canvas

        out = io.BytesIO()
        canvas = Canvas(out, encrypt=password, invariant=True)
        for page in pages:
            if page is None:
                canvas.drawInlineImage(Image.new("L", (8, 8)), 72, 72)
            for number, line in enumerate((page or "").splitlines()):
                canvas.drawString(72, 770 - 14 * number, line)
            canvas.showPage()
        canvas.save()
        return out.getvalue()

    @staticmethod
    def docx(*paragraphs):
        import docx

        document, out = docx.Document(), io.BytesIO()
        for paragraph in paragraphs:
            document.add_paragraph(paragraph)
        document.save(out)
        return out.getvalue()

    @classmethod
    def word_xml(cls, **parts):
        """A DOCX from the XML inside each of its parts."""
        members = {f"word/{name}.xml": f"<w:{name} {WORD}>{xml}</w:{name}>" for name, xml in parts.items()}
        return cls.zip({"[Content_Types].xml": "<Types/>", **members})

    @staticmethod
    def zip(members, compression=zipfile.ZIP_DEFLATED):
        out = io.BytesIO()
        with zipfile.ZipFile(out, "w") as archive:
            for name, data in members.items():
                archive.writestr(zipfile.ZipInfo(name), data, compression)
        return out.getvalue()

    @staticmethod
    def tar(members, compression=""):
        """A member that is None is a symbolic link."""
        out = io.BytesIO()
        with tarfile.open(fileobj=out, mode=f"w:{compression}") as archive:
            for name, data in members.items():
                member = tarfile.TarInfo(name)
                if data is None:
                    member.type, member.linkname = tarfile.SYMTYPE, "elsewhere.txt"
                data = data.encode() if isinstance(data, str) else data or b""
                member.size = len(data)
                archive.addfile(member, io.BytesIO(data))
        return out.getvalue()

    @staticmethod
    def email(body, attachments=None, subject="Travel"):
        message = EmailMessage()
        message["From"], message["To"] = "Tam Quill <tam@example.org>", "desk@example.org"
        message["Subject"] = subject
        message.set_content(body)
        for name, data in (attachments or {}).items():
            message.add_attachment(data, "application", "octet-stream", filename=name)
        return message.as_bytes()

    @staticmethod
    def mbox(*messages):
        return b"".join(b"From tam@example.org Fri Mar  6 09:00:00 2026\n" + m + b"\n" for m in messages)


@pytest.fixture(scope="session")
def build():
    return Build


@pytest.fixture
def mixed(tmp_path):
    """A folder of 15 files and 22 documents: 18 with text, 1 scan, 1 image, and 2 that fail."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    flew, met = "Mayor Orla Venn flew to Lisbon on Friday.", "Tam Quill met the Zorvex board in Alderwick."
    parquet = io.BytesIO()
    pq.write_table(pa.table({"text": [flew]}), parquet)
    files = {
        "note.txt": f"{flew}\r\n{met}\r\n",
        "note.md": f"# Travel\n\n{flew}\n",
        "page.html": f"<html><body><p>{flew}</p><script>var x;</script><p>{met}</p></body></html>",
        "report.pdf": Build.pdf(flew, met),
        "letter.docx": Build.docx(flew, met),
        "message.eml": Build.email(flew, {"minutes.pdf": Build.pdf(met)}),
        "inbox.mbox": Build.mbox(Build.email(flew), Build.email(met)),
        "rows.jsonl": "".join(json.dumps({"text": text}) + "\n" for text in (flew, met)),
        "rows.csv": f"id,text\n1,{flew}\n2,{met}\n",
        "rows.parquet": parquet.getvalue(),
        "nested.zip": Build.zip({"a.txt": flew, "inner.zip": Build.zip({"b.txt": met})}),
        "bundle.tar.gz": Build.tar({"c.txt": flew, "d.txt": met, "logo.png": b"\x89PNG\r\n\x1a\n"}, "gz"),
        "corrupt.pdf": Build.pdf(flew)[:200],
        "encrypted.pdf": Build.pdf(flew, password="secret"),
        "scanned.pdf": Build.pdf(None),
    }
    folder = tmp_path / "mixed"
    folder.mkdir()
    for name, data in files.items():
        (folder / name).write_bytes(data.encode() if isinstance(data, str) else data)
    return folder


@pytest.fixture(scope="session")
def tables():
    """Reads an archive by a plain glob, checks what must always hold, and gives both tables' sorted rows."""
    import pyarrow.parquet as pq

    def read(out):
        documents, entities = (
            [row for path in out.glob(f"{table}/*.parquet") for row in pq.read_table(path).to_pylist()]
            for table in ("documents", "entities")
        )
        text_of = {row["doc_id"]: row["text"] for row in documents}
        assert len(text_of) == len({row["source"] for row in documents}) == len(documents)
        assert len({row["entity_id"] for row in entities}) == len(entities)
        assert sum(row["entities"] for row in documents) == len(entities)
        assert all(text_of[row["doc_id"]][row["start"] : row["end"]] == row["text"] for row in entities)
        entities.sort(key=lambda row: (row["source"], row["start"]))
        return sorted(documents, key=lambda row: row["source"]), entities

    return read
