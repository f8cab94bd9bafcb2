import bz2
import gzip
import io
import json
import lzma
import random
import tracemalloc
import zipfile
from collections import Counter
from email import message_from_bytes, policy

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from spanmill.archive.containers import dataset_items, row_items, unpack
from spanmill.archive.extractors import extract
from spanmill.archive.items import Reading

FLEW, MET = "Mayor Orla Venn flew to Lisbon on Friday.", "Zoë Quill met the Zorvex board."


def items(name, data, **options):
    data = data.encode() if isinstance(data, str) else data
    stream = io.BytesIO(data)
    found = list(unpack(name, stream, len(data), Reading(**options)))
    assert found and not stream.closed
    return found


def outcomes(found):
    """Each source's text, or else its status."""
    extracted = {item.source: extract(item) for item in found}
    return {source: e.refusal.status if e.refusal else e.text for source, e in extracted.items()}


def read(name, data, **options):
    return outcomes(items(name, data, **options))


def refusal(name, data, **options):
    (item,) = items(name, data, **options)
    return f"{item.refusal.status}: {item.refusal.reason}"


def noise(size):
    return random.Random(0).randbytes(size // 2).hex()


def test_every_document_of_a_mixed_folder_is_accounted_for(mixed):
    found = {s: o for path in mixed.iterdir() for s, o in read(path.name, path.read_bytes()).items()}
    counts = Counter("text" if "Venn" in text or "Quill" in text else text for text in found.values())
    assert counts == {"text": 18, "failed": 2, "no_text": 1, "skipped": 1}
    assert found["nested.zip!/inner.zip!/b.txt"] == found["message.eml!/minutes.pdf"]


def test_the_sample_documents_are_read(root):
    for path in (root / "data/sample/documents").iterdir():
        assert all(len(text) > 80 for text in read(path.name, path.read_bytes()).values()), path


def test_damage_anywhere_never_raises_or_asks_for_a_retry(mixed):
    draw = random.Random(0)
    for path in sorted(mixed.iterdir()):
        whole = path.read_bytes()
        for at in draw.choices(range(len(whole)), k=25):
            for data in (whole[:at], whole[:at] + draw.randbytes(4) + whole[at + 4 :]):
                for extracted in map(extract, items(path.name, data)):
                    refusal = extracted.refusal
                    assert not (refusal and refusal.retry and refusal.status == "failed"), path.name
                    extracted.text.encode()


def test_a_failing_disk_is_tried_again():
    class Failing(io.BytesIO):
        def read(self, size):
            raise OSError(5, "Input/output error")

    (item,) = unpack("a.txt", Failing(), 10, Reading())
    assert item.refusal.status == "failed" and item.refusal.retry


def test_kind_is_by_signature_then_extension_then_text(build):
    cases = [
        ("a.txt", build.pdf(FLEW), "pdf"),
        ("a", build.docx(FLEW), "docx"),
        ("A.HTM", FLEW, "html"),
        ("v1.2/README", FLEW, "text"),
        ("a.log", FLEW.encode("utf-16"), "text"),
        ("index.php", "<!DOCTYPE html><p>Hi", "html"),
        ("cur/1699.host", build.email(FLEW), "email"),
        ("Inbox", build.mbox(build.email(FLEW)), "email"),
        ("memo", "From Lisbon at 10:30\nshe left.", "text"),
    ]
    assert [items(name, data)[0].kind for name, data, _ in cases] == [kind for *_, kind in cases]


def test_other_types_are_skipped_by_name(build):
    sheet = build.zip({"[Content_Types].xml": "<Types/>", "xl/workbook.xml": "<a/>"})
    assert refusal("a.xlsx", sheet).startswith("skipped: This office format (.xlsx)")
    assert refusal("a", sheet).startswith("skipped: This office format is")
    assert refusal("a.txt", b"\x89PNG\r\n").startswith("skipped: This is an image.")
    assert refusal("tool", b"\x7fELF\2\1").startswith("skipped: This is an executable")
    assert refusal("a.bin", b"\1\0\2").startswith("skipped: This is binary data (.bin)")
    assert refusal("a.docx", b"\xd0\xcf\x11\xe0").startswith("failed: This Word file is encrypted")


def test_empty_containers_have_no_text(build):
    empty = {"a.zip": build.zip({}), "a.tgz": build.tar({}, "gz"), "a.gz": gzip.compress(b""), "a.pdf": ""}
    empty |= {"a.csv": "id,text\n", "a.json": "[]", "a.jsonl": "\n", "a.mbox": "\n"}
    for name, data in empty.items():
        assert read(name, data) == {name: "no_text"}


@pytest.mark.parametrize("compression", ["", "gz", "bz2", "xz"])
def test_tar_members_are_named_and_links_skipped(build, compression):
    members = {"./a.txt": FLEW, "._a.txt": b"\0\5", "link": None, "../b.zip": build.zip({"c.txt": MET})}
    expected = {"t!/a.txt": FLEW, "t!/link": "skipped", "t!/../b.zip!/c.txt": MET}
    assert read("t", build.tar(members, compression)) == expected


@pytest.mark.parametrize(("suffix", "module"), [("GZ", gzip), ("bz2", bz2), ("xz", lzma)])
def test_a_compressed_file_keeps_its_source(suffix, module):
    assert read(f"a.csv.{suffix}", module.compress(b"text\nOrla\n")) == {f"a.csv.{suffix}!/1": "Orla"}


def test_a_broken_container_keeps_what_came_before(build):
    members = {"a.txt": FLEW, "b.txt": noise(200_000)}
    cut = build.tar(members, "gz")[:50_000]
    assert read("t.tgz", cut) == {"t.tgz!/a.txt": FLEW, "t.tgz!/b.txt": "failed", "t.tgz": "failed"}
    whole = build.tar(members)
    assert read("t.tar", whole[:1030] + b"junk" + whole[1034:]) == {"t.tar!/a.txt": FLEW, "t.tar": "failed"}
    assert read("t.tar", 2 * build.tar({"a.txt": FLEW})) == {"t.tar!/a.txt": FLEW, "t.tar": "failed"}
    rows = gzip.compress((json.dumps({"text": FLEW}) + "\n" + json.dumps({"text": noise(3000)})).encode())
    assert read("r.jsonl.gz", rows[:-900]) == {"r.jsonl.gz!/1": FLEW, "r.jsonl.gz": "failed"}


def test_a_bad_zip_member_costs_only_itself(build):
    members = {"locked.txt": "x", "bad.txt": "unharmed", "__MACOSX/._a.txt": b"\0", "d/": "", "é.txt": FLEW}
    data = bytearray(build.zip(members, zipfile.ZIP_STORED).replace(b"unharmed", b"damaged!"))
    data[data.index(b"PK\1\2") + 8] |= 1
    assert read("z", data) == {"z!/locked.txt": "failed", "z!/bad.txt": "failed", "z!/é.txt": FLEW}
    assert "encrypted" in items("z", data)[0].refusal.reason


def test_limits_name_their_option(build):
    large = "It rained. " * 200_000
    assert "--max-megabytes" in refusal("a.txt", large, max_megabytes=1)
    assert "--max-megabytes" in refusal("a.gz", gzip.compress(large.encode()), max_megabytes=1)
    assert "--max-megabytes" in refusal("a.mbox", build.mbox(build.email(large)), max_megabytes=1)
    assert "--max-expansion" in refusal("a.gz", gzip.compress(large.encode()), max_expansion=2)
    assert "--max-expansion" in refusal("a.docx", build.docx(large), max_expansion=2)
    assert "--max-depth" in refusal("a.zip", build.zip({"b.zip": build.zip({"c": FLEW})}), max_depth=1)
    assert "--max-depth" in refusal("a", gzip.compress(gzip.compress(gzip.compress(b"a"))), max_depth=1)
    both = build.zip({"a.txt": large, "b.txt": FLEW})
    assert read("z", both, max_expansion=2) == {"z!/a.txt": "skipped", "z!/b.txt": FLEW}
    assert read("z", both) == {"z!/a.txt": large, "z!/b.txt": FLEW}
    assert read("t.tgz", build.tar({"a": FLEW}, "gz"), max_depth=1) == {"t.tgz!/a": FLEW}
    table = f"text\n{large}\n{FLEW}\n"
    assert read("a.csv", table, max_megabytes=1) == {"a.csv!/1": "skipped", "a.csv!/2": FLEW}


@pytest.mark.parametrize("name", ["a.tar", "a.jsonl", "a.json", "a.csv", "a.mbox"])
def test_memory_does_not_grow_with_a_container(build, name):
    text, count = noise(2000), 2000
    data = {
        "a.tar": lambda: build.tar(dict.fromkeys(map(str, range(count)), text)),
        "a.jsonl": lambda: (json.dumps({"text": text}) + "\n").encode() * count,
        "a.json": lambda: json.dumps([{"text": text}] * count).encode(),
        "a.csv": lambda: ("text\n" + f"{text}\n" * count).encode(),
        "a.mbox": lambda: build.mbox(f"Subject: a\n\n{text}\n".encode()) * count,
    }[name]()
    next(unpack(name, io.BytesIO(data), len(data), Reading()))  # imports are not the container's memory
    tracemalloc.start()
    found = sum(not item.refusal for item in unpack(name, io.BytesIO(data), len(data), Reading()))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert found == count and peak < 600_000


def test_attachments_and_forwarded_messages_are_documents(build):
    inner = build.email(MET, {"a.zip": build.zip({"b.txt": FLEW})})
    outer = message_from_bytes(build.email(FLEW), policy=policy.default)
    outer.add_attachment(message_from_bytes(inner, policy=policy.default))
    outer.add_attachment("Орла Венн", charset="koi8-r", filename="résumé.txt")
    outer.add_attachment(b"<p>Orla</p>", "text", "html")
    found = read("m.mbox", build.mbox(outer.as_bytes()))
    assert found.pop("m.mbox!/1").endswith(f"Subject: Travel\n\n{FLEW}")
    assert found.pop("m.mbox!/1!/attachment-1.eml").endswith(MET)
    assert found == {
        "m.mbox!/1!/attachment-1.eml!/a.zip!/b.txt": FLEW,
        "m.mbox!/1!/résumé.txt": "Орла Венн\n",
        "m.mbox!/1!/attachment-3.html": "Orla",
    }


def test_from_in_a_body_does_not_split_a_mailbox(build):
    first = b"Subject: a\n\n>From Alderwick\n\nFrom Lisbon at 10:30 she left.\n"
    assert read("m.mbox", build.mbox(first, b"Subject: b\n\n")) == {
        "m.mbox!/1": "Subject: a\n\nFrom Alderwick\n\nFrom Lisbon at 10:30 she left.",
        "m.mbox!/2": "Subject: b",
    }


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "windows-1252"])
@pytest.mark.parametrize("title", ["", "Export of March\r\n\r\n", "sep=;\r\n", "Report;;\r\n;;\r\n"])
@pytest.mark.parametrize("delimiter", ",;\t")
def test_csv_as_people_save_it(encoding, title, delimiter):
    table = f'Clé~Text~n\r\n007~{MET}~1\r\n\r\nNA~"a, b;\r\n""c"""~2\r\n9~NA~3\r\n10~~4\r\n'
    found = read("t.csv", (title + table.replace("~", delimiter)).encode(encoding), id_column="clé")
    assert found == {"t.csv!/007": MET, "t.csv!/NA": 'a, b;\r\n"c"', "t.csv!/9": "NA", "t.csv!/10": "no_text"}


def test_a_bad_csv_row_costs_only_itself():
    table = f'id,text\n1,"never closed\n2,{FLEW}\n3,one, too many\n4,"No" she said\n5,"cut sh'
    assert list(read("t.csv", table).values()) == ["failed", FLEW, "failed", '"No" she said', "failed"]
    assert list(read("t.tsv", 'id\ttext\n1\t"No, she said\n2\tYes\n').values()) == ['"No, she said', "Yes"]
    assert read("t.csv", "text\nLisbon, Friday\n") == {"t.csv!/1": "Lisbon, Friday"}


def test_the_text_column_is_found_or_asked_for():
    assert read("t.csv", "id,Body\n1,Orla\n") == {"t.csv!/1": "Orla"}
    assert read("t.csv", "text,note\na,Orla\n", text_column="note") == {"t.csv!/1": "Orla"}
    asked = "skipped: No column 'text' among 'type', 'note'. Name one with --text-column."
    assert refusal("t.csv", "type,note\ntext,Orla\na,b\n") == asked
    assert refusal("t.jsonl", '{"type": 1, "note": 2}\n') == asked
    assert "--text-column" in refusal("t.csv", "body,content\na,b\n")
    assert "--id-column" in refusal("t.csv", "text\na\n", id_column="id")


def test_a_bad_json_line_costs_only_itself():
    lines = ['{"id": 1}', '{"text": "a\\ud800b"}', '{"text": ', "", '{"text": null}', '{"text": [1]}', "7"]
    found = read("t.jsonl", "\r\n".join([*lines, '{"text": "a\u2028b"}']))
    assert list(found.values()) == [
        "no_text",
        "a\ufffdb",
        "failed",
        "no_text",
        "failed",
        "failed",
        "a\u2028b",
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_json_arrays_are_streamed(encoding):
    texts = [MET, noise(300_000), "] [", FLEW]
    array = json.dumps([{"text": text} for text in texts], indent=1, ensure_ascii=False)
    assert list(read("t.json", array.encode(encoding)).values()) == texts
    assert list(read("t.json", array[:-1].encode(encoding)).values()) == [*texts, "failed"]


def test_parquet_and_arrow_rows(build):
    table = pa.table({"id": [7, 8, None], "text": [FLEW, None, MET]})
    parquet, feather = io.BytesIO(), io.BytesIO()
    pq.write_table(table, parquet, row_group_size=2)
    with pa.ipc.new_file(feather, table.schema) as writer:
        writer.write_table(table)
    for data in (parquet.getvalue(), feather.getvalue()):
        assert read("t", data, id_column="id") == {"t!/7": FLEW, "t!/8": "no_text", "t!/3": MET}
        assert read("z", build.zip({"t": data}))["z!/t!/3"] == MET


def test_data_sets_in_memory_on_disk_and_by_name(tmp_path, write):
    import datasets

    data = datasets.Dataset.from_dict({"text": [FLEW, MET]})
    assert outcomes(row_items("d", data, Reading())) == {"d!/1": FLEW, "d!/2": MET}
    datasets.DatasetDict(train=data).save_to_disk(tmp_path / "saved")
    files = sorted(path for path in (tmp_path / "saved").rglob("*.*"))
    found = [outcome for path in files for outcome in read(path.name, path.read_bytes()).values()]
    assert found == ["skipped", FLEW, MET, "skipped", "skipped"]
    name = f"hf:{write([{'text': FLEW, 'n': 1}], 'hub/train.jsonl').parent}"
    assert outcomes(dataset_items(name, Reading())) == {f"{name}!/train!/1": FLEW}
    (tmp_path / "bare").mkdir()
    assert list(outcomes(dataset_items(f"hf:{tmp_path / 'bare'}", Reading())).values()) == ["failed"]
