import numpy as np
import pytest

from app.experiment.one_hot import columns_of
from app.experiment.preparation import Choices, encode
from app.experiment.tables import read_pasted_table


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        ("size,colour,y\n1,red,0\n2,blue,1", [("size", []), ("colour", ["blue", "red"])]),
        ("Test: score,Test: time,y\n3,5,0\n4,6,1", [("Test: score", []), ("Test: time", [])]),
        ("Has: wings,Has: legs,y\n1,0,0\n1,1,1", [("Has: wings", []), ("Has: legs", [])]),
        ("Q: fur,Q: size,y\nred,S,0\nblue,L,1", [("Q: fur", ["blue", "red"]), ("Q: size", ["L", "S"])]),
        ("part,y\na: b,0\na: c,1\nd,1", [("part", ["a: b", "a: c", "d"])]),
    ],
)
def test_a_tables_columns_are_found_again_whatever_colons_it_has(text, columns):
    table = read_pasted_table(text)
    encoded = encode(table, Choices(inputs=list(range(len(columns))), targets=[len(columns)]))
    assert list(columns_of(encoded.descriptions["input_names"], encoded.inputs)) == columns


def test_a_label_that_only_the_test_split_has_still_belongs_to_its_column():
    assert list(columns_of(["c: a", "c: b", "c: z"], np.eye(3)[:2])) == [("c", ["a", "b", "z"])]
