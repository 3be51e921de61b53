from playwright.sync_api import expect


def ask_in(page, question):
    """Returns the finished turn."""
    before = page.locator(".turn").count()
    page.get_by_label("Your question").fill(question)
    page.keyboard.press("Enter")
    turn = page.locator(".turn").nth(before)
    expect(turn.get_by_role("button", name="Ask again")).to_be_visible()
    return turn


def pick(page, label, name):
    page.get_by_label(label).fill(name[:4])
    page.locator("[data-pick]", has_text=name).first.click()


def upload(page, files):
    chosen = [
        {"name": name, "mimeType": "text/plain", "buffer": data} for name, data in files.items()
    ]
    page.locator("[name=files]").set_input_files(chosen)
