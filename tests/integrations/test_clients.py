"""The official OpenAI and MCP clients, against the real server."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

import httpx2
import mcp
import openai
import pytest
from mcp.client.streamable_http import streamable_http_client

from tests.cast import Api, key_of

QUESTION = "What is the hotel limit in London?"


@pytest.fixture
def hotels(company):
    return company.add(
        "The hotel limit in London is 210 euros.\n\n# Rome\n\nIn Rome it is 170 euros.", "Hotels"
    )


def chat(site, member, *turns, **options):
    client = openai.OpenAI(base_url=f"{site}/v1", api_key=key_of(member))
    roles = ["user", "assistant"] * len(turns)
    messages = [{"role": role, "content": text} for role, text in zip(roles, turns, strict=False)]
    [model] = client.models.list()
    return client.chat.completions.create(**{"model": model.id, "messages": messages} | options)


def test_a_chat_completion_cites_its_source_streamed_or_not(site, company, hotels):
    whole = chat(site, company.teammate, QUESTION)
    chunks = list(chat(site, company.teammate, QUESTION, stream=True))
    text = whole.choices[0].message.content
    assert "210 euros" in text
    assert "[1] Hotels" in text
    assert "".join(chunk.choices[0].delta.content or "" for chunk in chunks) == text
    assert whole.citations[0]["document"] == chunks[-1].citations[0]["document"] == str(hotels.id)
    assert "210" not in chat(site, company.outsider, QUESTION).model_dump_json()


def test_a_chat_follows_its_own_history(site, company, hotels):
    reply = chat(site, company.teammate, QUESTION, "It is 210 euros.", "And in Rome?")
    assert "170 euros" in reply.choices[0].message.content


def test_an_unknown_model_is_an_error_that_the_client_understands(site, company):
    with pytest.raises(openai.NotFoundError, match="Use citewell"):
        chat(site, company.teammate, QUESTION, model="gpt")


def use_tools(site, member, mode, calls):
    headers = {"Authorization": f"Bearer {key_of(member)}"}

    async def session():
        async with (
            httpx2.AsyncClient(headers=headers, timeout=120) as http,
            mcp.Client(
                streamable_http_client(f"{site}/mcp", http_client=http), mode=mode
            ) as client,
        ):
            assert [tool.name for tool in (await client.list_tools()).tools] == list(calls)
            return client.protocol_version, [
                await client.call_tool(*call) for call in calls.items()
            ]

    with ThreadPoolExecutor() as pool:  # Playwright may hold this thread's event loop.
        return pool.submit(asyncio.run, session()).result()


@pytest.mark.parametrize(("mode", "version"), [("auto", "2026-07-28"), ("legacy", "2025-11-25")])
def test_mcp_tools_obey_the_key_holders_permissions(site, company, hotels, mode, version):
    calls = {
        "search": {"query": "hotel"},
        "fetch": {"id": str(hotels.id)},
        "ask": {"question": QUESTION},
    }
    for member, may_read in [(company.teammate, True), (company.outsider, False)]:
        spoken, results = use_tools(site, member, mode, calls)
        assert spoken == version
        assert ["210 euros" in result.content[0].text for result in results] == [may_read] * 3


def test_mcp_refuses_another_sites_page_and_explains_bad_arguments(company):
    api = Api(company.teammate)
    call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "search"}}
    assert api.post("/mcp", call, headers={"Origin": "https://evil.example"}).status_code == 403
    assert "query: This field is required" in api.post("/mcp", call).text
    assert api.get("/mcp").status_code == 405
