import pytest

from quizstats.quizbowl.read.categories import categories_of
from quizstats.quizbowl.read.packet_names import label_of
from quizstats.quizbowl.read.packets import word_counts


@pytest.mark.parametrize(
    ("question", "newer", "older"),
    [
        ("one&nbsp;two&#160;three&ensp;four &amp; six", 6, 6),
        ("one &lt;em&gt; two <B> </B> <i> four", 4, 4),
        ("one <b>(*)</b> two (*)gone three(*)", 3, 3),
        ('one ("WUN uh"), two (“TOO”)-gone three("THREE ee")', 3, 3),
        ("one (&quot;WUN&quot;) two (three four)", 4, 2),
        ("one [emphasise] (Emphasize) [read slowly] (pause), two [three]", 3, 3),
    ],
)
def test_words_are_counted_as_modaq_counts_them(question, newer, older):
    assert list(word_counts([question]).values()) == [(newer,), (older,)]


@pytest.mark.parametrize(
    ("metadata", "category"),
    [
        ("AK, Science - Biology", "Science"),
        ("<Al Kim, Science>", "Science"),
        ("Science - Math, Logic", "Science"),
        ("Science - Biology, AK", "Science"),
        ("&lt;AK, Science&gt; ~12~ <Editor: X>", "Science"),
        ("Science, John Smith", "Science"),
        ("Fine Arts, Art Smith", "Fine Arts"),
        ("Wu & Li, Kim, World History", "World History"),
        ("Ed. Wu - Biology", "Biology"),
        ("<AK> <RMP>", "RMP"),
        ("SS, History", "History"),
        ("AK, CE", "CE"),
        ("AK, Comic Strips", "Comic Strips"),
        ("Anime, Jane Doe", "Anime"),
        ("Jane Doe - Anime", "Anime"),
        ("Jane Doe", "Unknown"),
        ("AK", "Unknown"),
        ("", "Unknown"),
    ],
)
def test_a_person_is_never_a_category(metadata, category):
    assert categories_of([metadata]) == {metadata: category}


def test_familiar_subjects_show_the_authors_of_unfamiliar_ones():
    texts = ["History, Wu", "Anime, Kim", "Wu", "Comic Strips, Wu"]
    assert list(categories_of(texts).values()) == ["History", "Anime", "Unknown", "Comic Strips"]


def test_a_packet_keeps_its_label_when_renamed_and_shares_it_with_no_other():
    packets = [
        ["Packet 1", "2025 Open Round 01", "Packet 1 (2)", "packet1.json", "01 - Otters", "R1"],
        ["Packet 11"],
        ["Packet A", "2025_Open_Packet_A (1)"],
        ["Finals 1", "2025 Open Final 01", "Finals Packet 1"],
        ["Finals 2"],
        ["Semifinals 1", "Semi-final 1"],
        ["Tiebreakers 1", "Tie-breaker Round 1"],
        ["Editors 1"],
    ]
    labels = [{label_of(name) for name in names} for names in packets]
    assert [len(each) for each in labels] == [1] * len(packets)
    assert len(set.union(*labels)) == len(packets)
