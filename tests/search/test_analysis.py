import random
import tracemalloc

from search.analysis import Analyzer


def test_paragraphs_without_spaces_are_not_kept_in_memory():
    analyzer, chance = Analyzer("zh"), random.Random(0)
    signs = [chr(code) for code in range(0x4E00, 0x5000)]
    tracemalloc.start()
    for _ in range(200):
        analyzer.tsvector("".join(chance.choices(signs, k=300)))
    kept, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert kept < 1_000_000


def test_a_word_that_recurs_has_its_own_offsets_each_time():
    text = "Leave (PPR-9087),\n leave 年假天 leave"
    found = [text[start:end] for start, end, _ in Analyzer("en").spans(text)]
    assert found == ["Leave", "PPR-9087", "leave", "年假", "假天", "leave"]
