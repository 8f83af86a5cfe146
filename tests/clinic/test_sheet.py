import pytest
from hypothesis import given
from hypothesis import strategies as st

from kinesuit.clinic import prescribing, sheet
from kinesuit.errors import KinesuitError
from tests.clinic.results import exercises

HEADER = "exercise,side,sets,repetitions,days,level,tolerances,allowed range,note\n"
CLEAN = (
    HEADER + 'Double-leg squat,,2,8,Mon Wed Fri,,knee bend 12.5,right knee bend up to 170,"Lent, Zoë"\n'
    "Straight-line lunge,left,3,5,,Gentle,,,- slowly\n"
)


def read(folder, content, warn=pytest.fail):
    path = folder / "plán.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return sheet.read(path, exercises(), warn)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        "Exercise\nfor Zoë, March\n\n" + CLEAN.replace("\n", "\n,,,\n# a remark\n"),
        "sep=;\nEXERCISE;Reps;Sets;Days;Side;Level;Tolerance;Range;Notes;\n"
        "double leg SQUAT;8,0;2;mon, wed, fri;;;knee flexion 12,5°;Right knee bend max 170;Lent, Zoe\u0308;\n"
        "straight-line-lunge ;5;3;daily;L;gentle;;;'- slowly\n",
    ],
)
def test_a_sheet_as_people_save_it(tmp_path, content):
    squat, lunge = read(tmp_path, content)
    assert (squat.sets, squat.repetitions, squat.days, squat.level, squat.note) == (
        2,
        8,
        {0, 2, 4},
        1,
        "Lent, Zoë",
    )
    assert squat.tolerances == {"left_knee_flexion": 12.5, "right_knee_flexion": 12.5}
    assert squat.allowed == {"right_knee_flexion": (-180, 170)}
    assert (lunge.side, lunge.sets, lunge.level, len(lunge.days), lunge.note) == ("left", 3, 0, 7, "- slowly")


def test_a_written_sheet_reads_back_and_runs_no_formula(tmp_path):
    items, path = read(tmp_path, CLEAN.replace("left", "both")), tmp_path / "out.csv"
    sheet.write(path, items, exercises())
    assert '"\'- slowly"' in path.read_text(encoding="utf-8")
    assert prescribing.rows_of(sheet.read(path, exercises(), pytest.fail)) == prescribing.rows_of(items)


def test_a_column_of_ones_own_is_ignored_aloud(tmp_path):
    warnings = []
    assert len(read(tmp_path, "exercise,Billing\ndouble-leg-squat,17\n", warnings.append)) == 1
    assert ["'Billing'" in warning for warning in warnings] == [True]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN.replace("allowed range", "alowed rnge"), "line 1: .*Did you mean allowed range"),
        (CLEAN.replace("squat", "squot"), "line 2: .*Did you mean double-leg-squat"),
        (CLEAN.replace("Straight-line lunge", "#REF!"), "line 3: there is no exercise"),
        (CLEAN.replace(",3,", ",1.000,"), "line 3: sets must be a whole number"),
        (CLEAN.replace("Mon Wed Fri", "T S"), "line 2: 'T S' is not a list of days"),
        (CLEAN.replace("up to 170", "70"), "line 2: .*needs a range"),
        (CLEAN.replace("up to 170", "90 to 10"), "line 2: .*must rise"),
        (CLEAN.replace("knee bend 12.5", "nee bend 12"), "line 2: .*Did you mean knee bend"),
        (CLEAN.replace("knee bend 12.5", "knee bend 5; knee flexion 9"), "line 2: .*given twice"),
        (CLEAN.replace("squat,", "squat,left"), "line 2: .*has no side"),
        (CLEAN.replace('"', ""), "line 2: 'Zoë' is under no heading"),
        (CLEAN.replace('Zoë"', "Zoë"), "line 2: a quotation mark is never closed"),
        (CLEAN + "straight-line-lunge,both,,,Sun\n", "line 4: .*already prescribed"),
        (CLEAN.encode("cp1252"), "line 2: .*CSV UTF-8"),
        (b"PK\x03\x04\x14\0", "workbook"),
        (HEADER, "no exercise under its header"),
        (b"", "no header row"),
        pytest.param(CLEAN * 10_000, "too large", id="large"),
    ],
)
def test_a_mistake_is_named_with_its_line(tmp_path, content, message):
    with pytest.raises(KinesuitError, match=message):
        read(tmp_path, content)


@given(st.integers(0, len(CLEAN)), st.integers(0, 8), st.text(max_size=6) | st.text(',;"\n-.09 ', max_size=4))
def test_any_typing_slip_is_read_or_refused(tmp_path_factory, place, length, text):
    try:
        items = read(tmp_path_factory.getbasetemp(), CLEAN[:place] + text + CLEAN[place + length :], print)
    except KinesuitError as error:
        assert "plán.csv" in str(error)
    else:
        assert all(item.days and item.sets > 0 and item.tailored() for item in items)
