import re

import pytest
from playwright.sync_api import expect

from accounts.actions import keys, members
from assistant import samples
from tests.browser.steps import ask_in, upload
from tests.cast import ask
from tests.fake_model import delta, model_of
from tests.loopback import Reply

HOSTILE = "<img src=x onerror=alert(1)>\"'><script>alert(1)</script>"
FILLER = "The plan is reviewed each year by the board. " * 5
LEAVE = samples.QUESTIONS[0]


@pytest.fixture
def firm(company):
    company.owner = members.change_member(company.admin, company.owner.id, is_admin=True)
    company.owner.workspace = company.admin.workspace
    samples.load(company.owner)
    company.settle()
    return company


@pytest.mark.parametrize(("width", "scheme"), [(1440, "light"), (390, "dark")])
def test_every_page_is_accessible_and_fits(firm, page_of, inspect, width, scheme):
    document = firm.add(
        "# الإجازة\n\nيحصل الموظف على ثلاثين يوما من الإجازة كل سنة.", "سياسة الإجازات"
    )
    keys.create_service_account(firm.admin, "Intranet")
    # A title that fills its line in any font.
    chat = ask(firm.owner, f"{LEAVE} I would like to plan a long trip next summer.").conversation
    for question in ["Which costs are never reimbursed?", "Is there a gym?"]:
        ask(firm.owner, question, chat)
    page = page_of(firm.owner, viewport={"width": width, "height": 900}, color_scheme=scheme)
    collection = f"library/{firm.collection.id}/"
    paths = [
        *("./", f"conversations/{chat}/", "search/", "search/?q=hotel+limit", "library/"),
        *(
            collection,
            f"{collection}sharing/",
            f"{collection}managers/",
            "account/",
            "keys/",
            "/api/",
            "/sign-in/",
            "/nowhere",
        ),
        *(f"documents/{document.id}/{end}" for end in ("", "manage/", "seen/")),
        *(f"admin/people/{firm.teammate.id}/", f"admin/groups/{firm.team.id}/"),
    ]
    page.goto("admin/")
    paths += page.locator(".side a").evaluate_all("links => links.map(link => link.pathname)")
    for path in paths:
        assert page.goto(path).status == (404 if path == "/nowhere" else 200)
        name = re.sub(r"[\da-f-]{36}", "one", path.rpartition(firm.slug)[2])
        inspect(page, "-".join([str(width), *re.findall(r"\w+", name)]))
        for menu in page.locator("details.menu:visible").all():
            menu.locator("summary").click()
            box = menu.locator(".sheet").first.bounding_box()
            assert 0 <= box["x"] <= width - box["width"], (path, menu.inner_text())
            page.keyboard.press("Escape")


@pytest.mark.parametrize("width", [1440, 390])
def test_a_citation_opens_at_the_passage_by_keyboard_alone(firm, page_of, inspect, width):
    page = page_of(firm.teammate, viewport={"width": width, "height": 820})
    page.goto("./")
    ask_in(page, "What is the hotel limit in London?")
    citation = ask_in(page, LEAVE).locator(".citation").first
    citation.focus()
    page.keyboard.press("Enter")
    expect(page.locator("#pane mark")).to_contain_text("27 days")
    inspect(page, f"{width}-citation")
    page.keyboard.press("Escape")
    expect(citation).to_be_focused()
    page.keyboard.press("Escape")
    page.reload()
    expect(page.locator(".turn")).to_have_count(2)


def test_search_follows_typing_and_keeps_its_state_in_the_address(firm, page_of):
    page = page_of(firm.teammate)
    page.goto("library/")
    page.keyboard.press("/")
    page.keyboard.type("laptop\n")
    page.locator("#query").fill("VPN-2041")
    expect(page.locator(".result").first.locator("mark").last).to_have_text("VPN-2041")
    page.get_by_label("File type").select_option("PDF")
    expect(page.get_by_text("Nothing found")).to_be_visible()
    page.reload()
    expect(page.get_by_label("File type")).to_have_value("PDF")
    expect(page.locator("#query")).to_have_value("VPN-2041")


def test_words_typed_during_a_slow_search_are_searched_next(firm, page_of):
    page, held = page_of(firm.teammate), []
    page.goto("library/")
    page.keyboard.press("/")
    page.keyboard.type("leave\n")
    expect(page.locator(".result").first).to_be_visible()
    page.route(re.compile("q=laptop"), lambda route: held.append(route))
    with page.expect_request(re.compile("q=laptop")):
        page.locator("#query").fill("laptop")
    page.locator("#query").fill("VPN-2041")
    page.keyboard.press("Enter")
    held[0].continue_()
    expect(page.locator(".result").first.locator("mark").last).to_have_text("VPN-2041")


def test_an_unsupported_sentence_is_marked_and_feedback_is_kept(firm, page_of, inspect):
    page = page_of(firm.teammate)
    page.goto("./")
    with model_of(
        firm, "Full-time employees get **27 days** of paid annual leave. Managers get 35 days."
    ):
        turn = ask_in(page, LEAVE)
    expect(turn.locator("mark.unsupported")).to_have_text("Managers get 35 days.")
    turn.get_by_role("button", name="Not helpful").click()
    turn.get_by_label("What was wrong?").fill("Made up")
    inspect(page, "unsupported")
    page.keyboard.press("Enter")
    expect(turn.get_by_label("What was wrong?")).to_be_hidden()
    expect(turn.get_by_role("button", name="Not helpful")).to_have_attribute("aria-pressed", "true")


def test_sources_come_first_and_an_answer_can_be_stopped_and_tried_again(firm, page_of, inspect):
    def silent():
        while True:
            yield delta(reasoning="Hmm. " * 2000)

    page = page_of(firm.teammate)
    page.goto("./")
    with model_of(firm, lambda _: Reply(silent())):
        page.get_by_role("button", name=LEAVE).click()
        expect(page.locator(".source").first).to_contain_text("Leave")
        page.get_by_role("button", name="Stop").click()
        expect(page.get_by_text("Stopped.")).to_be_visible()
    page.get_by_role("button", name="Try again").click()
    expect(page.get_by_text("The language model is unavailable")).to_be_visible()
    inspect(page, "model-unavailable")


def test_hostile_names_text_and_model_output_stay_text(firm, page_of):
    page, dialogs = page_of(firm.owner), []
    page.on("dialog", dialogs.append)
    page.goto(f"library/{firm.collection.id}/")
    name = HOSTILE.replace("/", "")
    upload(
        page,
        {
            f"{name}.txt": f"The kestrel bonus is 900 euros. {HOSTILE} {FILLER}".encode(),
            f"{name}.svg": b"x",
        },
    )
    expect(page.get_by_text("1 ready")).to_be_visible()
    document = firm.upload(
        "page.html", b"<p>Hello there.</p><script>alert(1)</script>", title=HOSTILE
    )

    def is_inert():
        return (
            not dialogs
            and not page.locator("main :is(img, script), #pane img, main a[href*=evil]").count()
        )

    assert is_inert()
    page.goto("./")
    with model_of(
        firm, f"The kestrel bonus is 900 euros. {HOSTILE} ![a](http://evil.example/a.png)"
    ):
        ask_in(page, f"What is the kestrel bonus? {HOSTILE}").locator(".citation").first.click()
    expect(page.locator("#pane")).to_contain_text("onerror")
    assert is_inert()
    for path in ["search/?q=kestrel", "admin/", f"documents/{document.id}/"]:
        page.goto(path)
        assert is_inert()
    with page.expect_download():
        page.get_by_role("link", name="Download").click()
    assert is_inert()


def test_nothing_stays_in_the_browser_after_signing_out(firm, page_of):
    page = page_of(firm.teammate)
    page.goto("search/")
    page.locator("#query").fill("annual leave")
    expect(page.get_by_text("27 days")).to_be_visible()
    page.get_by_label("Your account").click()
    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()
    page.go_back()
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()
    assert page.evaluate("localStorage.length + sessionStorage.length") == 0


def test_documents_are_deleted_and_restored_in_bulk(firm, page_of):
    firm.add_all({"a": "First.", "b": "Second."})
    page = page_of(firm.owner)
    page.goto(f"library/{firm.collection.id}/")
    page.get_by_label("Tick all").check()
    page.get_by_role("button", name="Delete", exact=True).click()
    expect(page.get_by_text("Drop files or folders")).to_be_visible()
    page.get_by_label("Trash").check()
    page.get_by_label("Tick b").check()
    page.get_by_role("button", name="Restore").click()
    page.get_by_label("Trash").uncheck()
    expect(page.get_by_text("1 ready")).to_be_visible()


def test_a_list_does_not_refresh_under_a_ticked_document(firm, page_of):
    firm.add_all({"a": "First."})
    page = page_of(firm.owner)
    page.goto(f"library/{firm.collection.id}/")
    page.get_by_label("Tick a", exact=True).check()
    page.evaluate(
        """new Promise((done) => {
            document.addEventListener("htmx:finally:request", () => done());
            htmx.trigger(document.body, "uploaded");
        })"""
    )
    expect(page.get_by_label("Tick a", exact=True)).to_be_checked()


def test_a_dropped_file_is_read_and_its_page_follows_a_replacement(firm, page_of, tmp_path):
    page = page_of(firm.owner)
    page.goto(f"library/{firm.collection.id}/")
    (file := tmp_path / "parking.txt").write_text("A permit costs 40 euros.")
    dragged = {"items": [], "files": [str(file)], "dragOperationsMask": 1}
    browser = page.context.new_cdp_session(page)
    for step in "dragEnter", "dragOver", "drop":
        browser.send("Input.dispatchDragEvent", {"type": step, "x": 400, "y": 400, "data": dragged})
    expect(page.get_by_text("1 ready")).to_be_visible()
    page.get_by_role("link", name="parking").click()
    file.write_text("A permit costs 55 euros.")
    page.get_by_label("A new version").set_input_files(file)
    page.get_by_role("button", name="Upload as a new version").click()
    expect(page.get_by_text("costs 55 euros")).to_be_visible()
    page.goto("admin/audit/")
    expect(page.get_by_role("cell", name="parking").first).to_be_visible()


def test_a_reader_who_was_typed_but_not_chosen_stops_the_form(firm, page_of):
    page = page_of(firm.owner)
    page.goto(f"library/{firm.collection.id}/sharing/")
    page.get_by_label("as a reader").fill("outsider")
    expect(page.locator("input:invalid")).to_have_count(1)
    page.get_by_role("button", name="Outsider").click()
    page.get_by_role("button", name="Save readers").click()
    expect(page.get_by_text("Saved.")).to_be_visible()
