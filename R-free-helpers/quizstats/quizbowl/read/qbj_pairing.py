"""Which packet each MODAQ game was played on."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from quizstats.core.errors import InputError
from quizstats.core.wording import listed
from quizstats.quizbowl.read.packet_names import is_special, label_of
from quizstats.quizbowl.read.packets import GUIDES, Packet
from quizstats.quizbowl.read.qbj_games import Game, each_once
from quizstats.quizbowl.read.qbj_sites import Site

_DECISIVE_SUPPORT = 4  # more than a packet that was not played gains by chance


@dataclass(frozen=True)
class Played:
    site: str | None
    game: Game
    packet: Packet
    guides: str

    @property
    def is_doubtful(self) -> bool:
        """Whether the packet rests on one clue, which the buzzes do not bear out."""
        game = self.game
        has_both = game.agreed or (game.named and game.of_round)
        return not has_both and self.packet.fit(game.placed, self.guides).support <= 0


def pair(sites: Iterable[Site], notes: list[str]) -> list[Played]:
    """Each game with buzzes, once, with its packet."""
    sets: dict[str, list[tuple[str | None, Game]]] = {}
    empty, repeats = [], []
    for site in sites:
        games = [Game(file, site.shelf) for file in site.files]
        kept, again = each_once([game for game in games if game.record])
        sets.setdefault(site.question_set, []).extend((site.name, game) for game in kept)
        empty += [game.file.path for game in games if not game.record]
        repeats += [game.file.path for game in again]
    played = []
    for entries in sets.values():
        guides = _guides([game for _, game in entries])
        played += [Played(site, game, _packet(game, guides), guides) for site, game in entries]
    played.sort(key=lambda each: each.game.file.path)
    _check_heard_once(played, notes)
    disputed = [f"{p.packet.name} for {p.game.file.path}" for p in played if _is_disputed(p)]
    findings: dict[str, Sequence[object]] = {
        "Left out, with no buzzes:": empty,
        "Counted once, as exported twice:": sorted(repeats),
        "Pronunciation guides are taken to be": sorted({each.guides for each in played}),
        "Where a game's packet name or round points elsewhere, the buzzes fit": disputed,
    }
    notes += [f"{lead} {listed(items, most=30)}." for lead, items in findings.items() if items]
    return played


def _guides(games: list[Game]) -> str:
    """The rule for pronunciation guides that fits the whole set best; the newer in a tie."""

    def misfit(guides: str) -> tuple[int, int]:
        misfits = [
            min(packet.fit(game.placed, guides).misfit for packet in game.candidates)
            for game in games
            if game.candidates
        ]
        return sum(past for past, _ in misfits), sum(at_end for _, at_end in misfits)

    return min(GUIDES, key=misfit)


def _packet(game: Game, guides: str) -> Packet:
    if game.agreed:
        return _best(game, game.agreed, guides)
    name = game.file.match.packets
    is_name_lost = bool(name and not game.named)
    if not game.candidates or (is_name_lost and is_special(name or "")):
        raise _missing(game)
    candidates = _decisively_better(game, guides) or game.candidates
    fit = min((packet.fit(game.placed, guides) for packet in candidates), key=lambda f: f.misfit)
    # With a packet absent, a fit proves little unless buzzes land on the ends of tossups.
    if is_name_lost and game.placed and fit.support <= 0:
        raise _missing(game)
    if _is_round_lost(game) and fit.support < 0:
        raise _missing(game)
    if 2 * fit.past_end > len(game.placed):
        names = listed(dict.fromkeys(packet.name for packet in candidates))
        raise InputError(
            f"{game.file.path}: most of its buzzes fall past the end of the tossups in {names}. "
            + _how_to_settle(game)
        )
    return _best(game, candidates, guides)


def _decisively_better(game: Game, guides: str) -> list[Packet]:
    """Packets that no clue points to. With no round, a stale name shows in no other way."""
    fits = [packet.fit(game.placed, guides) for packet in game.candidates]
    most_past = min(fit.past_end for fit in fits)
    least_support = max(0, *(fit.support for fit in fits)) + _DECISIVE_SUPPORT
    return [
        packet
        for packet in game.shelf.packets
        if (fit := packet.fit(game.placed, guides)).support >= least_support
        and fit.past_end <= most_past
    ]


def _is_round_lost(game: Game) -> bool:
    """Whether the game names a numbered packet, and the one of its round is absent."""
    if game.file.round is None or game.of_round:
        return False
    series, place = label_of(game.named[0].name)
    return not series and isinstance(place, int)


def _best(game: Game, candidates: Sequence[Packet], guides: str) -> Packet:
    """The packet that fits a game's buzzes best. Copies of one packet are no tie."""
    if len(candidates) == 1:
        return candidates[0]
    misfits = [packet.fit(game.placed, guides).misfit for packet in candidates]
    best, *tied = (p for p, m in zip(candidates, misfits, strict=True) if m == min(misfits))
    if game.placed and (rivals := [packet for packet in tied if not packet.is_copy_of(best)]):
        raise InputError(
            f"{game.file.path}: {listed(packet.path for packet in [best, *rivals])} fit its buzzes "
            f"equally well. {_how_to_settle(game, [best, *rivals])}"
        )
    return best


def _missing(game: Game) -> InputError:
    path, name, number = game.file.path, game.file.match.packets, game.file.round
    if not name and number is None:
        return InputError(f"{path} names no packet and no round. {_how_to_settle(game)}")
    absent = f"its packet, {name}," if name and not game.named else f"the packet of round {number}"
    return InputError(
        f"{path}: {absent} cannot be found. Add its JSON file to the folder, if it is not there "
        f"under another name. {_how_to_settle(game)}"
    )


def _how_to_settle(game: Game, choices: Sequence[Packet] = ()) -> str:
    paths = [str(packet.path) for packet in choices] or ["FOLDER/NAME.json"]
    settings = " or ".join(f'`"packets": "./{path}"`' for path in paths)
    advice = f"To say which packet was played, write its path in the game's file: {settings}."
    if game.file.round is None and game.shelf.of_round(1):
        advice += " Or start each game's file name with its round, as in Round_3_."
    return advice


def _is_disputed(played: Played) -> bool:
    game = played.game
    clues = [game.named] if game.file.match.packets else []
    clues += [game.of_round] if game.of_round else []
    return not game.agreed and any(played.packet not in clue for clue in clues)


def _check_heard_once(played: list[Played], notes: list[str]) -> None:
    """No team hears a tossup twice. Where one seems to, a name is stale or a game is repeated."""
    first_heard: dict[tuple[object, ...], Played] = {}
    twice = {}
    for this in played:
        for key, team in this.game.teams.items():
            first = first_heard.setdefault((this.site, key, this.packet.path), this)
            if first is not this and _tossups(first.game) & _tossups(this.game):
                _refuse_second_hearing(team, first, this)
                twice[key] = f"{team} ({first.game.file.path}, {this.game.file.path})"
    if twice:
        notes.append(f"Counted as hearing one packet in two games: {listed(twice.values())}.")


def _tossups(game: Game) -> set[int]:
    return {number for number, *_ in game.record}


def _refuse_second_hearing(team: str, first: Played, second: Played) -> None:
    one, other = first.game, second.game
    both = f"{one.file.path} and {other.file.path}"
    if (one.teams.keys(), one.file.round) == (other.teams.keys(), other.file.round):
        raise InputError(
            f"{both} have the same teams and packet, but different buzzes. If they are two games, "
            "start each file's name with its own round, as in Round_3_, and check its `packets`. "
            "If one is an earlier export of the other, add .old to the end of its name."
        )
    for doubtful in (each for each in (second, first) if each.is_doubtful):
        raise InputError(
            f"{doubtful.game.file.path}: its packet is in doubt, since {team} would hear "
            f"{first.packet.name} in both {both}. " + _how_to_settle(doubtful.game)
        )
