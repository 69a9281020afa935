"""A scripted person, who types in an editor for as long as Daimon works."""

import contextlib
import itertools
import threading

from tests.support.waiting import wait_equal

_WORDS = ["the", "quick", "brown", "fox", "jumps", "over", "a", "lazy", "dog", "and", "types", "on"]


@contextlib.contextmanager
def typing(rig, typed, least=0, pause=0.02):
    """Appends each word to `typed`, until the block has ended and there are `least` characters."""
    ended, began = threading.Event(), threading.Event()

    def run():
        for word in itertools.cycle(_WORDS):
            rig.type_as_person(word + " ", pause)
            typed.append(word + " ")
            began.set()
            if ended.is_set() and sum(map(len, typed)) >= least:
                return

    thread = threading.Thread(target=run)
    thread.start()
    try:
        assert began.wait(30)
        yield
    finally:
        ended.set()
        thread.join()


@contextlib.contextmanager
def writing_a_letter(bench, path, least=0, pause=0.02):
    """In a Mousepad that covers the screen. At the end, the file must hold exactly what was typed."""
    rig, typed = bench.rig, []
    path.write_text("")
    with bench.running("mousepad", "--disable-server", path, title=path.name):
        bench.l2.ok("main_window_place", title=path.name, maximize=True)
        pointer = rig.pointer()
        with typing(rig, typed, least, pause):
            yield
        assert rig.pointer() == pointer
        rig.press("ctrl+s")
        wait_equal(lambda: path.read_text().rstrip("\n"), "".join(typed))
