import json
from dataclasses import replace
from hashlib import sha256
from http.server import BaseHTTPRequestHandler

import pytest

from quizstats.core import sources
from quizstats.core.errors import SourceError
from support import NEWEST, refusal, rows, serving


def episodes(winner):
    people = [{"id": name, "name": name.title()} for name in ("ann", "bob")]
    game = {
        "season_number": "1",
        "number": "1",
        "players": [{"id": "ann"}, {"id": "bob"}],
        "questions": [{"winners": [winner]}],
    }
    return json.dumps({"people": people, "episodes": [game]}).encode()


@pytest.fixture
def server(empty_cache, monkeypatch):
    class Handler(BaseHTTPRequestHandler):
        status, body, missing_bytes, requests = 200, episodes("ann"), 0, 0

        def do_GET(self):
            Handler.requests += 1
            self.send_response(self.status)
            self.send_header("Content-Length", str(len(self.body) + self.missing_bytes))
            self.end_headers()
            self.wfile.write(self.body)

        def log_message(self, *_):
            pass

    with serving(Handler) as address:
        monkeypatch.setenv("QUIZSTATS_MIRROR", address)
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        monkeypatch.setenv("QUIZSTATS_OFFLINE", "0")
        monkeypatch.delenv("QUIZSTATS_DATA", raising=False)
        yield Handler


@pytest.fixture
def pinned(server, monkeypatch):
    source = replace(sources.catalogue()[NEWEST], sha256=sha256(server.body).hexdigest())
    monkeypatch.setitem(sources.catalogue(), NEWEST, source)


def leader(quizstats):
    return rows(quizstats("wins", "--format", "json", QUIZSTATS_OFFLINE=1))[0]["player"]


def test_the_latest_episodes_become_the_default(server, quizstats):
    for winner in ("ann", "bob"):
        server.body = episodes(winner)
        assert quizstats("fetch", "--latest").returncode == 0
        assert leader(quizstats) == winner.title()


@pytest.mark.parametrize(
    "fault",
    [
        {"status": 503},
        {"body": b"<html>Sign in to use the wifi</html>"},
        {"body": episodes("bob"), "missing_bytes": 50},
        {"body": episodes("somebody else")},
    ],
    ids=["error status", "error page", "cut connection", "bad data"],
)
def test_a_failed_fetch_keeps_the_previous_data(server, quizstats, fault):
    quizstats("fetch", "--latest")
    for name, value in fault.items():
        setattr(server, name, value)
    assert "nothing was changed" in refusal(quizstats("fetch", "--latest"))
    assert leader(quizstats) == "Ann"


def test_offline_makes_no_request(server, quizstats):
    assert "QUIZSTATS_OFFLINE" in refusal(quizstats("fetch", QUIZSTATS_OFFLINE=1))
    assert server.requests == 0


@pytest.mark.usefixtures("pinned")
def test_a_pinned_source_is_downloaded_once_and_again_if_damaged(server):
    path = sources.locate(NEWEST)
    assert (sources.locate(NEWEST), server.requests) == (path, 1)
    path.write_bytes(b"torn")
    assert sources.locate(NEWEST).read_bytes() == server.body


def test_a_download_with_the_wrong_checksum_is_not_kept(server, empty_cache):
    with pytest.raises(SourceError, match="checksum"):
        sources.locate(NEWEST)
    assert not list((empty_cache / "downloads").iterdir())


@pytest.mark.parametrize("name", sources.catalogue())
def test_the_pins_match_the_real_data(real_data, name):
    assert sha256(real_data(name).read_bytes()).hexdigest() == sources.catalogue()[name].sha256
