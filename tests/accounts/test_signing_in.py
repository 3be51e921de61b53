import re
import time
from uuid import uuid4

import pyotp
import pytest
from django.core import mail
from django.core.management import call_command
from django.test import Client, RequestFactory, override_settings

from accounts import sessions, throttling
from accounts.actions import invitations, members
from accounts.actions import sign_on as sign_on_actions
from accounts.errors import Conflict
from tests.cast import Api
from tests.installation import eventually

PASSWORD = "correct horse battery"


@pytest.fixture
def email():
    return f"{uuid4().hex[:8]}@example.com"


def browser():
    return Client(headers={"Host": "localhost"})


def join(company, email, password=PASSWORD):
    member, client = members.add_member(company.admin, email), browser()
    link = invitations.invite(company.admin, member.id)
    client.post(link, {"do": "join", "password": password})
    client.member, client.link = member, link
    return client


def sign_in(email, password=PASSWORD, path="/sign-in/"):
    client = browser()
    client.reply = client.post(path, {"do": "password", "email": email, "password": password})
    return client


def opens(client, *companies):
    return [client.get(f"/w/{company.slug}/").status_code == 200 for company in companies]


def test_an_invitation_works_once_and_the_password_from_then_on(company, email):
    client = join(company, email)
    assert opens(client, company) == opens(sign_in(email.upper()), company) == [True]
    assert "has been used" in browser().get(client.link).text
    assert opens(sign_in(email, "wrong"), company) == [False]
    with pytest.raises(Conflict, match="already signed in"):
        invitations.invite(company.admin, client.member.id)


def test_a_weak_password_is_refused_and_the_link_stays_good(company, email):
    client = join(company, email, "password123")
    assert opens(client, company) == [False]
    assert client.get(client.link).status_code == 200


def test_one_password_opens_every_workspace_that_was_joined_with_it(company, rival, email):
    join(company, email)
    join(rival, email)
    assert opens(sign_in(email), company, rival) == [True, True]


def test_another_workspaces_admin_can_neither_take_nor_block_an_address(company, rival, email):
    squatter = join(rival, email, "the squatter's own")
    join(company, email)
    assert opens(squatter, company, rival) == [False, True]
    assert opens(sign_in(email), company, rival) == [True, False]


def test_guessing_is_throttled_even_for_the_right_password(company, email):
    join(company, email)
    for _ in range(throttling.ATTEMPTS):
        sign_in(email, "wrong")
    assert sign_in(email).reply.status_code == 429


def test_signing_in_leads_to_no_other_site(company, email):
    join(company, email)
    assert sign_in(email, path="/sign-in/?next=//evil.example").reply["Location"] == "/"


def test_deactivating_ends_sessions_and_keys_for_good(company, email):
    client = join(company, email)
    api = Api(client.member)
    for is_active in (False, True):
        members.change_member(company.admin, client.member.id, is_active=is_active)
        assert (opens(client, company), api.get("me/").status_code) == ([False], 401)
    assert opens(sign_in(email), company) == [True]


def sign_on(client, company, member):
    """As after the provider has vouched for the member."""
    provider = sign_on_actions.set_sign_on(company.admin, issuer="https://id.example")
    request = RequestFactory().get("/")
    request.session = client.session
    claims = {"sub": "1", "email": member.email}
    sessions.sign_on(request, sign_on_actions.admit(provider, claims))
    request.session.save()
    client.cookies["sessionid"] = request.session.session_key
    return client


def test_signing_on_elsewhere_revives_no_ended_session(company, rival, email):
    client = join(company, email)
    for is_active in (False, True):
        members.change_member(company.admin, client.member.id, is_active=is_active)
    assert opens(sign_on(client, rival, rival.owner), company, rival) == [False, True]


def test_sessions_from_a_replaced_provider_stay_ended(company):
    intruder = sign_on(browser(), company, company.owner)
    sign_on_actions.set_sign_on(company.admin, issuer="https://other.example")
    assert opens(sign_on(browser(), company, company.owner), company) == [True]
    assert opens(intruder, company) == [False]


@pytest.mark.parametrize("change", [{"is_admin": False}, {"is_active": False}])
def test_a_workspace_keeps_one_admin(company, change):
    with pytest.raises(Conflict, match="needs an admin"):
        members.change_member(company.admin, company.admin.id, **change)
    members.change_member(company.admin, company.owner.id, is_admin=True)
    members.change_member(company.admin, company.admin.id, **change)


@pytest.mark.parametrize("is_shared", [False, True])
def test_a_second_step_takes_a_fresh_code(company, rival, email, capsys, is_shared):
    if is_shared:
        join(rival, email)
    client, account = join(company, email), f"/w/{company.slug}/account/"
    totp = pyotp.TOTP(re.search(r'id="totp">(\w+)', client.get(account).text)[1])
    used = totp.now()
    client.post(account, {"do": "turn_on", "current": PASSWORD, "code": used})
    later = sign_in(email)
    for code, is_in in [("000000", False), (used, False), (totp.at(int(time.time()) + 30), True)]:
        later.post("/sign-in/", {"do": "code", "code": code})
        assert opens(later, company) == [is_in]

    call_command("sign-in-link", email, workspace=company.slug)
    locked_out = browser()
    link = capsys.readouterr().out.strip().removeprefix("http://127.0.0.1:8000")
    reply = locked_out.post(link, {"do": "join", "password": PASSWORD})
    if is_shared:  # The other workspace keeps the old sign-in, with its lost authenticator.
        assert "has a second step" in reply.text
        locked_out.post(link, {"do": "join", "password": "a brand new password"})
    assert (opens(locked_out, company), opens(later, company)) == ([True], [False])


@override_settings(
    PUBLIC_URL="http://localhost",
    SMTP_HOST="mail",
    MAILERS={"default": {"BACKEND": "django.core.mail.backends.locmem.EmailBackend"}},
)
def test_a_mailed_reset_works_once_and_ends_other_sessions(company, email):
    mail.outbox, old = [], join(company, email)
    replies = [
        browser()
        .post("/forgotten/", {"do": "send", "email": each}, follow=True)
        .text.count("on its way")
        for each in (f"x{email}", email)
    ]
    assert replies == [1, 1]
    [message] = eventually(lambda: mail.outbox)
    link, new = re.search(r"/reset/\S+", message.body)[0], browser()
    new.post(link, {"do": "reset", "password": "a brand new password"})
    assert (opens(new, company), opens(old, company)) == ([True], [False])
    assert browser().get(link).status_code == 400
