import pytest

from daimon.model.elements import Caret, Role, State, Walk, Wanted
from daimon.model.errors import Unsupported
from tests.atspi.bench import APPS, eventually, names
from tests.support.applications import QUIET_CHROMIUM
from tests.support.waiting import wait_for


def chromium(bench, folder, title, *arguments):
    options = [*QUIET_CHROMIUM, "--no-sandbox", "--disable-gpu", "--test-type", f"--user-data-dir={folder}"]
    return bench.start("chromium", *options, *arguments, title=title)


@pytest.fixture(scope="module")
def app(bench, tmp_path_factory):
    page = (APPS / "form.html").as_uri()
    with chromium(
        bench, tmp_path_factory.mktemp("profile"), "Order", "--force-renderer-accessibility", page
    ) as started:
        started.find("Send order")
        yield started


def said(app, words):
    wait_for(lambda: app.window.title.startswith(words), lambda: f"{words} in {app.window.title}")


def test_roles_and_states(app, port):
    form = app.find(role=Role.FORM)
    assert [
        (each.role, each.name, each.value)
        for each in form.walk()
        if each.role in (Role.TEXTBOX, Role.PASSWORD)
    ] == [
        (Role.TEXTBOX, "Name", "Zoé 😀 x"),
        (Role.PASSWORD, "PIN", ""),
        (Role.TEXTBOX, "Town", ""),
        (Role.PASSWORD, "Code", ""),
    ]
    assert names(each for each in app.elements() if State.SEARCH in each.states) == [
        "Address and search bar",
        "Find",
    ]
    send = app.find("Send order")
    assert (State.DEFAULT in send.states, send.mnemonic) == (True, "o")
    *_, holder, words = port.at(app.window, app.find("Plain clickable", Role.TEXT).bounds.centre)
    assert (State.PRESSABLE in holder.states, State.PRESSABLE in words.states) == (True, False)


def test_a_document_gives_its_words_once(app, port):
    document = app.find(role=Role.DOCUMENT)
    words = "|".join(names(app.elements(root=document, offscreen=True, value_chars=10_000)))
    assert "|Order a cake|Read the |terms| before you |order|.|" in words
    assert (words.count("Tart"), words.count("Far away")) == (1, 1)
    assert "\ufffc" not in words
    assert "Never shown" not in words
    assert port.cells(app.find(role=Role.TABLE), range(3), range(2)) == [
        ["Item", "Price"],
        ["Tart", "4"],
        ["Bun", "2"],
    ]


def test_the_element_on_top_is_the_one_hit(app, port):
    assert "Delete" in names(port.at(app.window, app.find("Delete").bounds.centre))
    assert [each.name for each in app.missed()] in ([], ["Keep"])


def test_an_editable_part_of_a_page(app, bench, port):
    note = app.find("Note")
    assert (note.role, port.text(note, 0, 100)) == (Role.TEXTBOX, "First line\nSecond line")
    bench.click(note)
    app.focused("Note")
    bench.keys("ctrl+End", "Left")
    wait_for(lambda: port.caret(note) == Caret(21, 21, 22))
    with pytest.raises(Unsupported):
        port.insert_text(note, "x")


def test_filling_and_sending_a_form(app, port):
    size = app.find("Size")
    port.choose(size, port.options(size)[2])
    said(app, "size Large")
    port.set_number(app.find("Sugar"), 70)
    said(app, "sugar 70")
    port.press(app.find("Gift"))
    wait_for(lambda: State.CHECKED in app.find("Gift").states)
    port.press(app.find("Send order"))
    said(app, "sent name=Zo%C3%A9+%F0%9F%98%80+x&size=Large&gift=on")


def test_open_menus(app, bench, port):
    bench.click(app.find("Size"))
    menu, item = bench.menu_with("Medium")
    assert port.at(menu, item.bounds.centre)[-1].name == "Medium"
    bench.close_menus()
    bench.click(app.find("terms"), button=3)
    menu, item = bench.menu_with("Copy link address")
    bench.rig.tool("xdotool", "mousemove", *item.bounds.centre)
    app.focused("Copy link address")
    bench.close_menus()


def test_a_dialog_in_the_page(app, bench, port):
    port.press(app.find("Ask"))
    dialog = next(each for each in app.focused("Yes") if each.role is Role.DIALOG)
    assert "Erase everything?" in names(app.elements(root=dialog))
    bench.keys("Escape")


def test_secret_fields_follow_the_page(app, port):
    pin = app.find("PIN")
    assert pin.bounds in app.secrets()
    tab = app.find(role=Role.TAB)
    assert tab.bounds in app.secrets(Wanted(lambda each: bool(each.name), frozenset({Role.TAB})))
    document = Wanted(lambda each: each.role is Role.DOCUMENT, frozenset({Role.TAB, Role.DOCUMENT}))
    assert app.find(role=Role.DOCUMENT).bounds in app.secrets(document)
    port.press(app.find("Reveal"))
    wait_for(lambda: pin.bounds not in app.secrets())
    (far,) = port.out_of_view(app.window, "Far secret".__eq__, 10)
    port.scroll_into_view(far)
    wait_for(lambda: app.secrets() == [app.find("Far secret").bounds])


def test_a_page_of_3000_nodes_gives_what_shows(app, bench, port, tmp_path):
    page = tmp_path / "long.html"
    fixed = '<div><button style="position: fixed; top: 0; right: 0">Fixed</button></div>'
    page.write_text(fixed + "".join(f"<p id=p{n}>Line {n} <a href=#>link {n}</a></p>" for n in range(1000)))
    bench.keys("ctrl+l")
    app.focused("Address and search bar")
    bench.rig.tool("xdotool", "type", "--delay", 0, f"{page.as_uri()}#p500")
    wait_for(lambda: app.find("Address and search bar").value.endswith("#p500"), "the whole address")
    assert State.SEARCH in port.focus(app.window)[-1].states
    bench.keys("Return")
    app.find("link 505")
    tree = port.tree(app.window, None, Walk(10, 400))
    assert not tree.cut
    assert "Fixed" in names(tree.root.walk())
    assert not {"link 5", "link 900"} & set(names(tree.root.walk()))


def test_without_its_flag_it_is_woken(bench, port, tmp_path):
    def pages():
        root = port.tree(bare.window, None, Walk(5, 1000)).root
        return [element.name for element in root.walk() if element.role is Role.DOCUMENT and element.children]

    with chromium(bench, tmp_path, "Order", (APPS / "form.html").as_uri()) as bare:
        assert eventually(pages) == ["Order"]
