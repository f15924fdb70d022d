"""A stored value as text. Numbers keep their precision, however a format rounds them."""

import re
from collections.abc import Callable
from datetime import datetime, timedelta
from functools import lru_cache, partial

# What a spreadsheet shows in place of a value. `#1 Fans` and `#winning!` are names.
ERROR_VALUE = (
    r"(?i)^(?:"
    r"#(?:REF|VALUE|NAME|NUM|NULL|SPILL|CALC|FIELD|BLOCKED|CONNECT|BUSY|UNKNOWN|PYTHON|ERROR"
    r"|BEZUG|WERT|ZAHL|ÜBERLAUF|KALK|FEHLER|VALEUR|NOM|NOMBRE|NUL|RIF|VALORE|NOME|NULLO"
    r"|VERW|WAARDE|NAAM|GETAL|LEEG|NÚM|NULO|VALOR|ADR|ARG|NAZWA|LICZBA|REFERENS|REFERENCE"
    r"|VÄRDEFEL|VÆRDI|VERDI|NAMN|NAVN|ССЫЛКА|ЗНАЧ|ИМЯ|ЧИСЛО)[!?]"
    r"|#[¡¿][^ ]+[!?]"
    r"|#[^ ]+/0!"
    r"|#(?:N/[ABD]|NV|N\.D\.?|I/T|Н/Д|SAKNAS!|GETTING_DATA)"
    r"|(?:Err|Fehler) ?: ?[57][0-9][0-9]"
    r"|###+"
    r")$"
)
_CURRENCY = re.compile("[$¢£¤¥\u20a0-\u20c0]")
# In a format: quoted, escaped and padding characters, and colours, conditions and locales.
_DECORATION = re.compile(r'"[^"]*"|[\\_*].|\[(?![hms]+\])[^\]]*\]')
_SECONDS = {"h": 3600, "m": 60, "s": 1}
_DAY = 86_400
_LAST_DAY = 2_957_003


def formatted(value: float, code: str, counts_from_1904: bool) -> str:
    """A number under one of Excel's number formats."""
    return _formatter(code, counts_from_1904)(value)


def amount(value: float, look: str = "") -> str:
    """A number, with the currency sign of `look` if that has one."""
    text = f"{round(abs(value), 10):.15g}"
    # As text, 1.234 could be thousands.
    if re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", text):
        text += "0"
    minus = "-" if value < 0 and text != "0" else ""
    currency = _CURRENCY.search(look)
    return minus + (currency[0] if currency else "") + text


def percentage(share: float) -> str:
    return amount(100 * share) + "%"


def iso_date(stamp: str) -> str:
    return stamp.removesuffix("Z").replace("T", " ").removesuffix(" 00:00:00")


@lru_cache(maxsize=1000)
def _formatter(code: str, counts_from_1904: bool) -> Callable[[float], str]:
    bare = _DECORATION.sub("", code.lower()).partition(";")[0]
    if "%" in bare:
        return percentage
    if re.search(r"[#?]|general|^[^s]*0", bare) or not re.search("[dyhms]", bare):
        return partial(amount, look=code.replace("[$", "["))
    if re.search("[dy]", bare) or not re.search(r"[hs\[]", bare):
        return partial(_date, datetime(1904, 1, 1) if counts_from_1904 else datetime(1899, 12, 30))
    return partial(_time, bare)


def _date(epoch: datetime, days: float) -> str:
    if not 0 <= days <= _LAST_DAY:
        return "####"
    return iso_date((epoch + timedelta(seconds=round(days * _DAY))).isoformat())


def _time(code: str, days: float) -> str:
    """In the format's units. The first never wraps round: 65 minutes must not pass for 5."""
    code, has_half_days = re.subn("am/pm|a/p", "", code)
    decimals = len(re.findall("0", code))
    # More than a year is a date, of which the format shows the time of day.
    elapsed = days % 1 if has_half_days or (days > 366 and "[" not in code) else abs(days)
    seconds, fraction = divmod(round(elapsed * _DAY * 10**decimals), 10**decimals)
    suffix = f".{fraction:0{decimals}}" if decimals else ""
    if has_half_days:
        hour = seconds // 3600
        suffix += " PM" if 12 <= hour < 24 else " AM"
        seconds += 3600 * ((hour % 12 or 12) - hour)
    fields: list[str] = []
    for unit in re.findall("h+|m+|s+", code):
        count, seconds = divmod(seconds, _SECONDS[unit[0]])
        fields.append(f"{count:0{2 if fields else len(unit)}}")
    return ("-" if days < 0 else "") + ":".join(fields) + suffix
