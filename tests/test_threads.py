import multiprocessing
import os
import threading
import time
import weakref

import pytest

from textad.threads import MOST_AT_ONCE, in_threads, shared_pool, thread_count


def test_results_keep_their_order_when_later_items_finish_first():
    def slow_at_first(item):
        time.sleep(0.05 if item % 2 == 0 else 0)
        return -item

    assert list(in_threads(slow_at_first, range(7))) == [-item for item in range(7)]


def test_only_a_few_items_are_drawn_ahead():
    items = iter(range(100))
    assert next(in_threads(str, items)) == "0"
    assert next(items) <= MOST_AT_ONCE + 1


@pytest.mark.parametrize("count", [0, 1, 2])
def test_only_several_items_get_threads(count):
    caller = threading.current_thread()
    here = list(in_threads(lambda _: threading.current_thread() is caller, range(count)))
    assert here == [count == 1] * count


def test_the_first_items_are_let_go_once_they_are_done():
    alive = weakref.WeakValueDictionary()
    results = in_threads(len, (alive.setdefault(number, {number}) for number in range(1000)))
    assert [next(results) for _ in range(900)] == [1] * 900
    assert not {0, 1} & set(alive)


def test_an_error_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        list(in_threads(lambda item: 1 / item, [2, 1, 0, 1]))


def _on_the_shared_pool():
    assert shared_pool().submit(abs, -1).result(timeout=10) == 1


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system can't fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_process_does_not_wait_for_its_parents_threads():
    list(shared_pool().map(time.sleep, [0.05] * thread_count()))
    child = multiprocessing.get_context("fork").Process(target=_on_the_shared_pool)
    child.start()
    child.join()
    assert child.exitcode == 0
