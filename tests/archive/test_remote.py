"""Input from servers of our own, on loopback."""

import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pyarrow.parquet as pq
import pytest
import s3fs
from moto.server import ThreadedMotoServer

from spanmill.api.tagging import open_inputs, tag
from spanmill.archive import inputs
from spanmill.errors import SpanmillError


@pytest.fixture(scope="module")
def s3(tmp_path_factory):
    server = ThreadedMotoServer("127.0.0.1", port=0, verbose=False)
    server.start()
    nowhere = str(tmp_path_factory.mktemp("aws") / "absent")
    settings = {
        "AWS_ENDPOINT_URL": "http://{}:{}".format(*server.get_host_and_port()),
        "AWS_ACCESS_KEY_ID": "dummy",
        "AWS_SECRET_ACCESS_KEY": "dummy",
        "AWS_DEFAULT_REGION": "us-east-1",
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_CONFIG_FILE": nowhere,
        "AWS_SHARED_CREDENTIALS_FILE": nowhere,
        "no_proxy": "127.0.0.1",
    }
    with pytest.MonkeyPatch.context() as patch:
        for name in ("AWS_PROFILE", "AWS_SESSION_TOKEN", "AWS_ENDPOINT_URL_S3"):
            patch.delenv(name, raising=False)
        for name, value in settings.items():
            patch.setenv(name, value)
        s3fs.S3FileSystem.clear_instance_cache()
        remote = s3fs.S3FileSystem(skip_instance_cache=True)
        remote.mkdir("bucket")
        yield remote
    s3fs.S3FileSystem.clear_instance_cache()
    server.stop()


def read(url):
    given = open_inputs(url, {})
    return {item.source: item.data for _, item, _ in given.read(given.listing.files())}


def test_a_bucket_gives_the_rows_of_the_same_folder_on_disk(s3, news, crf_model, build, write, tmp_path):
    texts = [" ".join(sentence.tokens) for sentence in news["train"].sentences()]
    files = {f"{number % 2}/{number}.txt": text.encode() for number, text in enumerate(texts[:20])}
    files["mail.zip"] = build.zip({"a.txt": texts[20], "b.txt": texts[21]})
    for name, content in files.items():
        write(content, f"docs/{name}")
        s3.pipe_file(f"bucket/docs/{name}", content)
    s3.pipe_file("bucket/docs-old/other.txt", b"Not under the prefix.")
    model, remote, local = crf_model, tmp_path / "remote", tmp_path / "local"

    def entities(out):
        rows = pq.read_table(out / "entities", columns=["source", "start", "end", "text", "label"])
        return sorted((r.pop("source").removeprefix("s3://bucket/"), *r.values()) for r in rows.to_pylist())

    assert tag("s3://bucket/docs/", model, remote, workers=1).tagged == 22
    tag(tmp_path / "docs", model, local, workers=1, relative_to=tmp_path)
    assert entities(remote) == entities(local) != []

    s3.pipe_file("bucket/docs/new.txt", texts[22].encode())
    s3.rm_file("bucket/docs/0/0.txt")
    again = tag("s3://bucket/docs", model, remote, workers=1, prune=True)
    assert (again.tagged, again.unchanged, again.removed) == (22, 21, 1)


def test_a_large_file_is_streamed(s3, build, monkeypatch):
    monkeypatch.setattr(inputs, "_SMALL", 0)
    s3.pipe_file("bucket/large.zip", build.zip({"a.txt": "One.", "b.txt": "Two."}))
    expected = {"s3://bucket/large.zip!/a.txt": b"One.", "s3://bucket/large.zip!/b.txt": b"Two."}
    assert read("s3://bucket/large.zip") == expected


def test_folder_markers_and_litter_are_not_documents(s3):
    for key in ("a.txt", "empty/", ".DS_Store", ".git/config", "._a.txt"):
        s3.call_s3("put_object", Bucket="bucket", Key=f"synced/{key}", Body=b"" if key[-1] == "/" else b"A.")
    assert read("s3://bucket/synced") == {"s3://bucket/synced/a.txt": b"A."}


def test_a_hash_sign_is_part_of_a_key(s3):
    s3.pipe_file("bucket/case #1/a.txt", b"A.")
    assert read("s3://bucket/case #1") == {"s3://bucket/case #1/a.txt": b"A."}


@pytest.mark.parametrize("url", ["s3://bucket/absent", "s3://absent/docs"])
def test_a_wrong_address_is_named(s3, url):
    with pytest.raises(SpanmillError, match=f"{url}: cannot be read .nothing is there"):
        read(url)


def test_no_reason_repeats_the_secrets_of_an_address(monkeypatch):
    class Expiring(BaseHTTPRequestHandler):
        """It lists a file, and then refuses it."""

        status = 200

        def do_GET(self):
            self.send_response(Expiring.status)
            self.send_header("Content-Type", "text/plain")
            self.send_header("Content-Length", "0")
            self.end_headers()

        do_HEAD = do_GET

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Expiring) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        given = open_inputs(f"http://me:s3cret@127.0.0.1:{server.server_port}/a.txt?sig=s3cret", {})
        files, Expiring.status = list(given.listing.files()), 403
        ((_, item, _),) = given.read(files)
        server.shutdown()
    assert "403" in item.refusal.reason and "s3cret" not in item.source + item.refusal.reason
