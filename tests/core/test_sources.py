import json
from dataclasses import replace
from hashlib import sha256
from http.server import BaseHTTPRequestHandler

import pytest

from quizstats.core import sources
from quizstats.core.errors import SourceError
from quizstats.umactually import fetch_latest, read_league
from support import NEWEST, advised_arguments, refusal, serving


def episodes(games, winners=("ann",) * 5):
    people = [{"id": name, "name": name.title()} for name in ("ann", "bob", "cy")]
    game = {
        "season_number": "1",
        "host": "cy",
        "players": [{"id": "ann", "score": 5}, {"id": "bob", "score": 0}],
        "questions": [{"winners": [name] if name else [], "shiny": True} for name in winners],
    }
    numbered = [game | {"number": number + 1} for number in range(games)]
    return json.dumps({"people": people, "episodes": numbered}).encode()


PINNED = episodes(2)


@pytest.fixture(scope="module")
def running():
    class Handler(BaseHTTPRequestHandler):
        """Serves `latest` at HEAD and `pinned` elsewhere, with the next of `faults` if any."""

        def do_GET(self):
            self.requests.append(self.path)
            fault = self.faults.pop(0) if self.faults else None
            body = self.latest if "/HEAD/" in self.path else self.pinned
            self.send_response(503 if fault == "error status" else 200)
            if fault != "no length":
                self.send_header("Content-Length", str(len(body) + (fault == "cut connection")))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    with serving(Handler) as address:
        yield Handler, address


@pytest.fixture
def server(running, empty_cache, monkeypatch):
    handler, address = running
    handler.pinned, handler.latest, handler.faults, handler.requests = PINNED, episodes(3), [], []
    source = replace(sources.catalogue()[NEWEST], sha256=sha256(PINNED).hexdigest())
    monkeypatch.setitem(sources.catalogue(), NEWEST, source)
    monkeypatch.setattr("time.sleep", lambda _: None)
    monkeypatch.setenv("QUIZSTATS_MIRROR", address)
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.setenv("QUIZSTATS_OFFLINE", "0")
    monkeypatch.delenv("QUIZSTATS_DATA", raising=False)
    return handler


@pytest.fixture
def unchecked(write):
    """Put a download in the cache with no record of a check."""
    folder = f"cache/latest/{NEWEST.removesuffix('.json')}"
    return lambda body: write(body, f"{folder}/{sha256(body).hexdigest()}.json")


def test_the_latest_episodes_become_the_default(server):
    for games in (3, 4):
        server.latest = episodes(games)
        assert fetch_latest().read_bytes() == server.latest
        league = read_league()
        assert (len(league.games), league.notes) == (games, ())


@pytest.mark.parametrize(
    ("body", "faults", "cause"),
    [
        (episodes(4), ["error status"] * 3, "503"),
        (episodes(4), ["cut connection"] * 3, "Could not download"),
        (b"<html>Sign in to use the wifi</html>", [], "unusable"),
        (episodes(4, ["somebody else"]), [], "unusable"),
        (PINNED, [], r"lost 1 game \(s01e03\)"),
    ],
    ids=["error status", "cut connection", "error page", "bad data", "older than the last"],
)
def test_a_failed_fetch_keeps_the_previous_data(server, body, faults, cause):
    folder = fetch_latest().parent
    before = set(folder.iterdir())
    server.latest, server.faults = body, list(faults)
    with pytest.raises(SourceError, match=f"{cause}.*nothing was changed"):
        fetch_latest()
    assert (len(read_league().games), set(folder.iterdir())) == (3, before)


def test_a_failed_download_is_tried_again(server):
    server.faults = ["error status", "cut connection"]
    assert fetch_latest().read_bytes() == server.latest


@pytest.mark.parametrize("faults", [[], ["no length"]])
def test_a_download_is_capped(server, monkeypatch, faults):
    monkeypatch.setattr(sources, "_LIMIT_MB", 0.002)
    server.latest, server.faults = episodes(10), list(faults)
    with pytest.raises(SourceError, match="larger than the limit"):
        fetch_latest()
    assert (sources.latest_downloads(NEWEST), len(server.requests)) == ([], 1)


@pytest.mark.parametrize(
    ("body", "lost"),
    [
        (episodes(1), "1 game (s01e02)"),
        (episodes(3).replace(b'"winners"', b'"won_by"'), "questions or their winners in 2 games"),
        (episodes(3).replace(b'"questions"', b'"asked"'), "questions or their winners in 2 games"),
        (episodes(3, ["ann"] * 4), "questions or their winners in 2 games (s01e01 and s01e02)"),
        (episodes(3, ["ann", None, None, None, None]), "winners in 2 games"),
        (episodes(3).replace(b'"score"', b'"total"'), "scores in 2 games"),
        (episodes(3).replace(b'"host"', b'"presenter"'), "the host in 2 games"),
        (episodes(3).replace(b'"shiny"', b'"special"'), "the marks of shiny questions"),
    ],
    ids=["game", "winners", "questions", "a question", "some winners", "score", "host", "shiny"],
)
def test_a_first_fetch_is_held_against_the_pin(server, body, lost):
    server.latest = body
    with pytest.raises(SourceError) as error:
        fetch_latest()
    assert f"has lost {lost}" in str(error.value)
    assert read_league().edition.sha256 == sha256(PINNED).hexdigest()


def test_a_corrected_winner_is_no_loss(server):
    server.latest = episodes(2, ["ann", "ann", "ann", "bob", None])
    fetch_latest()
    assert read_league().games[0].tally == (3, 1)


def test_a_loss_is_accepted_once(server):
    server.latest = episodes(2, ["ann"] * 4)
    with pytest.raises(SourceError) as error:
        fetch_latest()
    fetch_latest(**advised_arguments(error.value)[0])
    assert read_league().games[0].tally == (4, 0)
    server.latest = episodes(3, ["ann"] * 4)
    fetch_latest()
    assert len(read_league().games) == 3


def test_the_shows_older_file_is_a_loss(real_data, request, monkeypatch):
    newest, older = real_data(NEWEST), real_data("umactually-2024-08-04.json")
    request.getfixturevalue("server").latest = older.read_bytes()
    monkeypatch.setenv("QUIZSTATS_DATA", str(newest.parent))
    with pytest.raises(SourceError, match=r"lost 17 games \(s10e01.*s11e05\)"):
        fetch_latest()


def test_a_sound_unchecked_download_is_the_default(server, unchecked):
    unchecked(episodes(3))
    league = read_league()
    assert (len(league.games), server.requests) == (3, [])
    assert "has not been checked" in league.notes[0]
    sources.locate(NEWEST)
    assert read_league() == replace(league, notes=())


def test_an_unchecked_download_with_losses_is_passed_over(server, unchecked):
    server.latest = unchecked(episodes(1)).read_bytes()
    with pytest.raises(SourceError, match="lost 1 game"):
        fetch_latest()
    league = read_league()
    assert len(league.games) == 2
    assert "is not used, since it lacks 1 game (s01e02)" in league.notes[0]
    server.latest = episodes(3)
    fetch_latest()
    assert read_league().notes == ()


def test_offline_makes_no_request(server, quizstats):
    assert "QUIZSTATS_OFFLINE" in refusal(quizstats("fetch", "--latest", QUIZSTATS_OFFLINE=1))
    assert server.requests == []


def test_a_pinned_source_is_downloaded_once_and_again_if_damaged(server):
    path = sources.locate(NEWEST)
    assert (sources.locate(NEWEST), len(server.requests)) == (path, 1)
    path.write_bytes(b"torn")
    assert sources.locate(NEWEST).read_bytes() == PINNED


def test_a_download_with_the_wrong_checksum_is_not_kept(server, empty_cache, write, monkeypatch):
    server.pinned = episodes(1)
    with pytest.raises(SourceError, match=r"checksum.*QUIZSTATS_DATA"):
        sources.locate(NEWEST)
    assert not list((empty_cache / "downloads").iterdir())
    monkeypatch.setenv("QUIZSTATS_DATA", str(write(PINNED, f"own/{NEWEST}").parent))
    assert sources.locate(NEWEST).read_bytes() == PINNED


@pytest.mark.parametrize("name", sources.catalogue())
def test_the_pins_match_the_real_data(real_data, name):
    assert sha256(real_data(name).read_bytes()).hexdigest() == sources.catalogue()[name].sha256
