"""A real OpenID Connect provider, on loopback."""

import re

import httpx
import pytest
from oidc_provider_mock import run_server_in_thread
from playwright.sync_api import expect

from accounts.actions.sign_on import set_sign_on
from accounts.errors import Refused
from tests.cast import found, signed_in


@pytest.fixture
def issuer(company, monkeypatch):
    monkeypatch.setenv("AUTHLIB_INSECURE_TRANSPORT", "1")
    with run_server_in_thread() as server:
        url = f"http://127.0.0.1:{server.server_port}"
        company.allow(private_networks=["127.0.0.1"])
        set_sign_on(
            company.admin, "secret", issuer=url, client_id="citewell", groups_claim="groups"
        )
        yield url


@pytest.fixture
def sign_on(new_page, site, company, issuer):
    def as_subject(subject, **claims):
        httpx.put(f"{issuer}/users/{subject}", json=claims).raise_for_status()
        page = new_page()
        # The provider's own page asks for a style sheet from elsewhere.
        elsewhere = re.compile(r"^(?!http://127\.0\.0\.1:)")
        page.route(elsewhere, lambda route: route.fulfill(body="", content_type="text/css"))
        page.goto(f"{site}/sign-in/")
        page.get_by_text("Use single sign-on").click()
        page.get_by_label("short name").fill(company.slug)
        page.keyboard.press("Enter")
        page.get_by_role("link", name="Continue").click()
        page.locator("input[name=sub]").first.fill(subject)
        page.keyboard.press("Enter")
        page.wait_for_url(f"{site}/**")
        return page

    return as_subject


def test_claimed_groups_follow_the_provider_and_an_admins_additions_stay(company, sign_on):
    company.add("The bonus is 900 euros.", "Bonus")
    page = sign_on("one", email=company.outsider.email, groups=["Team", "Unknown"])
    expect(page.get_by_label("Your question")).to_be_visible()
    assert found(company.outsider, "bonus") == ["Bonus"]
    sign_on("one", email="renamed@example.com", groups=[])
    sign_on("two", email=company.teammate.email, groups=[])
    assert (found(company.outsider, "bonus"), found(company.teammate, "bonus")) == ([], ["Bonus"])


def test_strangers_unverified_addresses_and_second_accounts_are_refused(company, sign_on):
    sign_on("one", email=company.owner.email)
    for claims, reason in [
        ({"email": "stranger@example.com"}, "is not a member"),
        ({"email": company.admin.email, "email_verified": False}, "verified email"),
        ({"email": company.owner.email}, "another of the provider's accounts"),
    ]:
        expect(sign_on("two", **claims).get_by_text(reason)).to_be_visible()


def test_a_provider_opens_no_other_workspace_of_the_same_person(company, rival, sign_on, site):
    set_sign_on(company.admin, admits_newcomers=True)
    signed_in(rival.admin)
    page = sign_on("impostor", email=rival.admin.email)
    expect(page.get_by_label("Your question")).to_be_visible()
    assert page.goto(f"{site}/w/{rival.slug}/").status == 404


def test_requiring_it_ends_password_sessions_but_cannot_lock_the_admins_out(company, sign_on):
    with_password = signed_in(company.owner)
    with pytest.raises(Refused, match="must sign in through it once"):
        set_sign_on(company.admin, is_required=True)
    page = sign_on("admin", email=company.admin.email)
    set_sign_on(company.admin, is_required=True)
    assert with_password.get(f"/w/{company.slug}/").status_code == 302
    assert page.reload().url.endswith(f"/w/{company.slug}/")


def test_a_reply_that_this_browser_did_not_ask_for_is_refused(new_page, site):
    page = new_page()
    page.goto(f"{site}/sign-on/done/?code=a&state=b")
    expect(page.get_by_text("did not start in this browser")).to_be_visible()
