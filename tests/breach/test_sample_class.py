"""The sample class shows what the guide says of it."""

from textad import BreachDetector, find_overlaps, read_document
from textad.app_files import ASSETS

CLASS = ASSETS / "sample_class"


def test_only_the_planted_passage_is_marked():
    ben = (CLASS / "ben.txt").read_text(encoding="utf-8")
    borders = {path.stem: BreachDetector().fit(read_document(path)).borders_ for path in CLASS.iterdir()}
    assert borders.pop("ben") == [ben.index("Furthermore"), ben.index("The only bad")]
    assert list(borders.values()) == [[]] * 4


def test_only_the_planted_pair_is_listed():
    assert [pair["documents"] for pair in find_overlaps(CLASS)] == [["chloe.txt", "dan.txt"]]
