import pytest

from whyso.analysis.subject import Subject
from whyso.opinions.statements import spelled

SHOES = Subject("shoes", plural=True)


@pytest.mark.parametrize(
    ("statement", "subject", "shown"),
    [
        ("@ crashes at login", Subject("app"), "App crashes at login"),
        ("@ is good", Subject("hotel"), "Hotel is good"),
        ("@ is comfortable", SHOES, "Shoes are comfortable"),
        ("@ runs small", SHOES, "Runs small"),
        ("@ is easy to use", Subject(), "Easy to use"),
        ("@ is bad", Subject(), "Bad overall"),
        ("no tv in room", Subject(), "No TV in room"),
    ],
)
def test_spelling(statement, subject, shown):
    assert spelled(statement, subject, ["Room had no TV.", "WORST ROOM EVER", "I missed the TV."]) == shown


def test_a_statement_on_the_entitys_own_noun_is_on_the_entity():
    assert SHOES.absorb("shoe is light") == SHOES.absorb("shoes are light") == "@ is light"
    assert SHOES.absorb("shoe box is light") == "shoe box is light"
