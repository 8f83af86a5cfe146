from typing import Annotated

import pytest
from msgspec import Struct

from kinesuit.errors import KinesuitError
from kinesuit.formats.fields import checked, count, number, one_of, tables, text, version
from kinesuit.link.segments import Side


class Stop(Struct):
    hold_time: Annotated[float, number(0, 9)]


class Plan(Struct):
    format: Annotated[int, version(2)]
    name: Annotated[str, text(9)] = ""
    sets: Annotated[int, count(5)] = 1
    side: Annotated[Side | None, one_of(Side)] = None
    stop: Annotated[list[Stop], tables(2)] = []


def test_a_table_as_people_type_it():
    typed = {
        "FORMAT": 1,
        "name": " Low\n bow ",
        "Sets": 2.0,
        "side": "\uff2ceft ",
        "stop": [{"Hold-Time": 3}],
    }
    assert checked(typed, Plan) == Plan(1, "Low bow", 2, Side.LEFT, [Stop(3.0)])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 3, "sets": "new", "novelty": 1}, "Update Kinesuit"),
        ({"set": 1}, "'set' is not a key here. Did you mean sets"),
        ({"sets": 1, "SETS": 2}, "'SETS' is given twice"),
        *(
            ({"sets": wrong}, "sets must be a whole number from 1 to 5")
            for wrong in (0, 1.5, True, 9**99, [])
        ),
        *(
            ({"name": wrong}, "name must be 1 to 9 characters")
            for wrong in (" ", "a" * 10, "\x1b", "\ud800", 1)
        ),
        *(({"side": wrong}, "side must be one of: left, right") for wrong in ("up", 1, None)),
        *(({"stop": wrong}, "stop must be up to 2 tables") for wrong in ({}, [{}] * 3)),
        ({"stop": [{"hold_time": 1}, {}]}, "stop 2: hold_time is missing"),
        ({"stop": [7]}, "stop 1: this must be a table"),
        *(
            ({"stop": [{"hold_time": wrong}]}, "stop 1: hold_time must be a number from 0 to 9")
            for wrong in ("1", float("nan"), 9**999, True)
        ),
    ],
)
def test_a_mistake_is_named_with_what_is_wanted(change, message):
    with pytest.raises(KinesuitError, match=message):
        checked({"format": 1} | change, Plan)
