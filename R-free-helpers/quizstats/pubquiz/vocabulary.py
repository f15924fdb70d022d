"""What score sheets call things. A word that is not here is judged by its numbers instead."""

import re

from quizstats.core.tables import header_key


class Words:
    """A set of headers, matched whole, whatever their case, spaces and punctuation."""

    def __init__(self, pattern: str) -> None:
        self._pattern = re.compile(pattern, re.VERBOSE)

    def __contains__(self, header: str) -> bool:
        return bool(self._pattern.fullmatch(header_key(header) or header))


PLAYER = Words("""
    (players?|teams?|contestants?|participants?|person|who|spieler|mannschaft|teilnehmer
    |[eé]quipes?|joueurs?|equipos?|jugadore?s?|squadra|ploeg|speler|lag|команда|игрок)(names?|naam)?
    |names?|noms?|nombres?|nome|naam|navn|namn
""")
_ROUND = "rounds?|rnd|rd|runden?|ronden?|rondas?|runda|rodada|manches?|тур|раунд"
ROUND = Words(rf"""
    ({_ROUND})(names?|titles?|number|no|nr)?|categor(y|ies)|kategorie|topics?|themes?|thema
""")
SCORE = Words("scores?|points?|pts|result|punkte|punten|puntos|punti|pontos|poäng|очки|баллы")
TOTAL = Words(r"""
    (grand|sub|running|final|overall)?(totals?|tot|sum)(score|points|pts)?|(final|overall)(score|points)?
    |gesamt(punkte|punktzahl)?|(zwischen)?summe|totaal|totale|totalt|summa?|somme|soma|razem
    |итого?|всего|合計|总分|[σ∑]|average|avg|mean|(average|avg|mean)(rank|score)|half(time|way)(score|total)?
""")
PLACE = Words(r"""
    (final|overall)?(place|placing|rank|ranking|pos|position)|\#|no|nr|number|platz|platzierung|rang|plaats
    |puesto|posici[oó]n|posizione|classement|miejsce|место|順位
""")
MAXIMUM = Words("""
    (max|maximum|maximal|maximale|m[aá]ximo|total)?(points|score|pts|punkte|punktzahl)?(possible|available)(points|score)?
    |(max|maximum|maximal|maximale|m[aá]ximo|massimo)(points|score|pts|punkte|punktzahl)?
    |(points)?outof|höchstpunktzahl|perfectscore
""")
DESCRIPTION = Words("""
    date|datum|fecha|setter|setby|host|quizmaster|qm|author|notes?|comments?|table(no|number)?|tisch
    |(team)?(size|members)|venue|id
""")
ROUND_NAME = Words(rf"""
    ({_ROUND}|r|q|week)\d+.*|.+round|films?|movies|musi[ck]|sports?|history|geography|science|maps
    |pictures?|generalknowledge|literature|books|tv|food(anddrink|drink)?|nature|politics|anagrams
""")

MISSED = ("na", "n/a", "#n/a", "-", "–", "—", "x", "qm", "host")
