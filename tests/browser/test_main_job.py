"""From an empty data directory to a cited answer, as a new admin and a new employee would."""

from playwright.sync_api import expect

from tests.browser.steps import ask_in, pick, upload
from tests.files import docx, pdf
from tests.installation import Served

PASSWORD = "correct horse battery"
QUESTION = "What is the retention bonus?"


def test_first_run_upload_share_ask_open_and_revoke(new_page, inspect, tmp_path):
    with Served(tmp_path / "data") as served:
        admin = new_page()
        admin.goto(served.set_up_link)
        inspect(admin, "set-up")
        admin.get_by_label("Company or team").fill("Acme Ltd")
        admin.get_by_label("Your email").fill("admin@acme.example")
        admin.get_by_label("Password").fill(PASSWORD)
        admin.get_by_role("button", name="Create workspace").click()
        admin.get_by_role("button", name="How many days of annual leave").wait_for()
        assert admin.request.get(served.set_up_link).status == 400

        admin.get_by_role("link", name="Admin").click()
        admin.get_by_role("link", name="People", exact=True).click()
        admin.get_by_text("Invite someone").click()
        admin.get_by_label("Email").fill("employee@acme.example")
        admin.get_by_role("button", name="Invite").click()
        employee = new_page()
        employee.goto(admin.locator("#invitation").inner_text())
        inspect(admin, "invited")
        inspect(employee, "join")
        employee.get_by_label("Password").fill(PASSWORD)
        employee.get_by_role("button", name="Join").click()

        admin.get_by_role("link", name="Groups").click()
        admin.get_by_text("New group").click()
        admin.get_by_label("Name").fill("Kestrel team")
        admin.get_by_role("button", name="Create").click()
        pick(admin, "Find people to add", "employee")
        admin.get_by_role("button", name="Add to the group").click()
        group = admin.url

        admin.get_by_role("link", name="Library").click()
        admin.get_by_text("New collection").click()
        admin.get_by_label("Name").fill("Pay")
        admin.get_by_role("button", name="Create").click()
        inspect(admin, "empty-collection")
        plan = pdf(
            ["Kestrel plan.", "", "The retention bonus is 73,500 euros.\nIt is paid in March."]
        )
        upload(
            admin,
            {
                "plan.pdf": plan,
                "notes.docx": docx("Pay day is the 25th."),
                "bad.pdf": b"x",
                "a.exe": b"x",
            },
        )
        expect(admin.get_by_text("2 ready, 1 failed")).to_be_visible()
        expect(admin.get_by_text("a.exe: Files of type .exe are not supported")).to_be_visible()
        expect(admin.get_by_text("The file is damaged")).to_be_visible()
        inspect(admin, "uploaded")
        expect(ask_in(employee, QUESTION)).to_contain_text("Not in your documents")

        admin.get_by_role("link", name="Share").click()
        pick(admin, "as a reader", "Kestrel team")
        admin.get_by_role("button", name="Save readers").click()
        expect(admin.get_by_text("It holds from now")).to_be_visible()
        turn = ask_in(employee, QUESTION)
        expect(turn.locator(".answer")).to_contain_text("73,500 euros")
        turn.locator(".citation").first.click()
        picture = employee.get_by_alt_text("Page 3 of")
        expect(picture).to_have_js_property("naturalHeight", 1800)
        inspect(employee, "pdf-citation")

        admin.goto(group)
        admin.get_by_role("button", name="Remove").click()
        expect(admin.get_by_text("Nobody yet")).to_be_visible()
        employee.reload()
        expect(employee.get_by_text("Source no longer available")).to_be_visible()
        assert "73,500" not in employee.content()
        inspect(employee, "withheld")
