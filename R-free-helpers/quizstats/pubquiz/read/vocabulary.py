"""Well-known headers. They count for less than the sheet's own arithmetic."""

import re
from functools import lru_cache

from quizstats.core.tables import header_key

_key = lru_cache(maxsize=2**16)(header_key)  # Each name meets many sets.


class Words:
    """A set of headers, matched whole, whatever their case, spaces and punctuation."""

    def __init__(self, pattern: str) -> None:
        self._pattern = re.compile(pattern, re.VERBOSE)

    def __contains__(self, header: str) -> bool:
        return bool(self._pattern.fullmatch(_key(header) or header))


PLAYER = Words("""
    (players?|teams?|contestants?|participants?|person|who|spieler|mannschaft|teilnehmer
    |[eé]quipes?|joueurs?|equipos?|jugadore?s?|squadra|ploeg|speler|lag|команда|игрок)(names?|naam)?
    |names?|noms?|nombres?|nome|naam|navn|namn
""")
PLAYER_NUMBER = Words("(table|tisch)(no|nr|number)?|(team|player)(no|nr|number|id)|id")
_ROUND = "rounds?|rnd|rd|runden?|ronden?|rondas?|runda|rodada|manches?|тур|раунд"
ROUND = Words(rf"""
    ({_ROUND})(names?|titles?|number|no|nr)?|categor(y|ies)|kategorie|topics?|themes?|thema
""")
ROUND_NAME = Words(rf"""
    ({_ROUND}|r|q|week)\d+.*
    |(films?|movies|musi[ck]|sports?|history|geography|science|maps|pictures?|generalknowledge
    |literature|books|tv|food(anddrink|drink)?|nature|politics|anagrams|arts?|news)(round)?
""")
NIGHT = Words("(quiz)?(night|date|week|evening|event)(no|nr|number|id)?|datum|fecha|abend")

SCORE = Words("scores?|points?|pts|result|punkte|punten|puntos|punti|pontos|poäng|очки|баллы")
_POINTS = "(score|points|pts|marks|punkte|punktzahl)?"
TOTAL = Words(rf"""
    (grand|final|overall|team|score|points)?(totals?|tot|sum){_POINTS}((outof)?\d+)?
    |(final|overall|gesamt){_POINTS}|summe|totaal|totale|totalt|summ?a|somme|soma|razem
    |итого?|всего|合計|总分|[σ∑]
""")
SUBTOTAL = Words("""
    (sub|running|cumulative)(total|score)?|half(time|way)(score|total)?|zwischen(summe|stand)
""")
MEAN = Words(r"(round|team)?(average|avg|mean|durchschnitt|moyenne)(rank|score|perround)?")
MAXIMUM = Words(rf"""
    (max|maximum|total)?{_POINTS}(possible|available){_POINTS}
    |(max|maximum|maximale?|m[aá]ximo|massimo|best|highest|top|perfect|höchst){_POINTS}
    |{_POINTS}outof|(noof|numberof)?questions
""")
PLACE = Words(r"""
    (final|overall)?(place|placing|rank|ranking|pos|position)|\#|no|nr|number|platz|platzierung|rang
    |plaats|puesto|posici[oó]n|posizione|classement|miejsce|место|順位
""")
DESCRIPTION = Words(rf"""
    setter|setby|host|quizmaster|qm|author|notes?|comments?|venue|timestamp|(team)?(size|members)
    |tie(break|breaker)(answer|guess|question|round)?|tb|paid|penalt(y|ies)
    |(entry)?fees?|jokers?(round|played)?
    |(lowest|worst|minimum|median){_POINTS}
""")
# Among the headers above, those that a real player or round may well be called.
ALSO_A_NAME = Words("max|massimo|m[aá]ximo|soma|suma|tot|host|final|best|top|perfect(score)?")

MISSED = ("na", "n/a", "-", "–", "—", "x", "qm", "host")
