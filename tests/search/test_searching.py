import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from accounts.errors import Unavailable
from search.actions import collections, indexes
from search.inference import ModelSpec
from search.retrieval.service import retrieve
from tests.cast import Api, ask, found
from tests.loopback import Reply, serving

TEXTS = {
    **{f"PPR-{n}": f"Ticket PPR-{n}: the printer on floor two jams." for n in range(9070, 9090)},
    "reset": "The proxy logs ERR_CONN_RESET when the upstream closes.",
    "version": "Release v2.19.0 drops the old importer. Release v2.1.9 kept it.",
    "clause": "Under clause 7.2(b) the supplier bears the cost.",
    "cpp": "The engine is written in C++.",
    "c": "Vitamin C is in the canteen's juice.",
    "it": "Ask IT for a spare charger.",
    "cafe": "The Café Müller opens at eight.",
    "phrase": "Claims need prior written consent from finance.",
    "scattered": "Written notice, prior to any claim, implies consent. Consent is written prior.",
    "zh": "员工每年享有十五天带薪年假。",
    "th": "พนักงานมีวันลาพักร้อนสิบวัน",
    "de": "Die Reisekostenabrechnung erfolgt monatlich.",
    "marker": "The tokenizer prints [SEP] and </s> between texts.",
}


@pytest.fixture(scope="module")
def firm(new_company):
    company = new_company()
    company.add_all(TEXTS)
    return company


@pytest.mark.parametrize(
    ("query", "first"),
    [
        *(
            (query, "PPR-9087")
            for query in ("PPR-9087", "9087", "ppr9087", "ＰＰＲ－９０８７", "ppr 9087")
        ),
        ("err_conn_reset", "reset"),
        ("2.19.0", "version"),
        ("7.2(b)", "clause"),
        ("C++", "cpp"),
        ("IT", "it"),
        ("cafe muller", "cafe"),
        ('"prior written consent"', "phrase"),
        ("spare charger xylophone", "it"),
        ("年假", "zh"),
        ("ลาพักร้อน", "th"),
        ("Reisekostenabrechnung", "de"),
        ("[SEP] </s>", "marker"),
    ],
)
def test_the_right_passage_comes_first(firm, query, first):
    assert found(firm.teammate, query)[0] == first


@settings(max_examples=150)
@given(
    st.text(
        st.characters(codec="utf-8", exclude_characters="\0")
        | st.sampled_from("\"'\\&|!:*()<>- a1"),
        min_size=1,
    ).filter(str.strip)
)
def test_no_text_is_a_syntax_error_and_the_page_is_always_full(firm, query):
    assert len(found(firm.teammate, query)) == 10


def test_filters_apply_before_the_limit(company):
    other = collections.create_collection(company.owner, "Other")
    company.add_all({f"n{n}": f"Printer {n} jams." for n in range(60)})
    far = company.add(
        "The printer is far away and rarely thought of.", "", "far", other, {"site": "Oslo"}
    )
    company.upload("note.txt", b"A note that mentions one printer.", external_id="note")
    for filters, expected in [
        ({"collections": [other.id]}, ["far"]),
        ({"documents": [far.id]}, ["far"]),
        ({"metadata": {"site": "Oslo"}}, ["far"]),
        ({"file_types": [".TXT"]}, ["note"]),
        ({"updated_after": far.updated_at.isoformat()}, ["far", "note"]),
        ({"updated_before": "2000-01-01T00:00:00Z"}, []),
    ]:
        for mode in ("hybrid", "keyword", "vector"):
            body = {"query": "printer jams", "limit": 3, "mode": mode, "filters": filters}
            results = Api(company.owner).post("search/", body).json()["results"]
            assert sorted(each["external_id"] for each in results) == expected


def test_a_result_can_be_explained_marked_and_grouped(company):
    company.add(
        "".join(f"# Part {n}\n\n{'The rotor spins. ' * 60}\n\n" for n in range(3)), "Manual"
    )
    options = dict.fromkeys(["explain", "snippets", "group_by_document", "rerank"], True)
    reply = Api(company.owner).post("search/", {"query": "rotors"} | options).json()
    [result] = reply["results"]
    assert len(result["more"]) == 2
    assert result["explain"].keys() == {"keyword", "ts_rank", "vector", "reranker"}
    assert result["snippet"]["text"][slice(*result["snippet"]["marks"][0])] == "rotor"
    assert reply["milliseconds"].keys() == {"vector model", "sql", "reranking"}


def test_search_and_asking_carry_on_when_hosted_models_fail(company):
    company.add_all({"a": "The bonus is 900 euros.", "b": "The bonus is paid in March."})
    company.allow(private_networks=["127.0.0.1"])

    def answer(request):
        texts = request.json.get("input") or request.json["texts"]
        rows = [
            {"index": n, "embedding": [1, len(text)], "score": 0.9} for n, text in enumerate(texts)
        ]
        return Reply({"data": rows} if "input" in request.json else rows)

    with serving(answer) as service:
        indexes.set_reranker(company.admin, ModelSpec("tei", "hosted", url=service.url))
        indexes.build(company.admin, embedder=ModelSpec("openai", "hosted", url=service.url))
        company.settle()
        indexes.switch(company.admin)
        assert retrieve(company.owner, "bonus", rerank=True).notices == []
    results = retrieve(company.owner, "bonus", rerank=True)
    assert (len(results.hits), len(results.notices)) == (2, 2)
    with pytest.raises(Unavailable):
        retrieve(company.owner, "bonus", mode="vector")
    done = ask(company.owner, "How much is the bonus?")
    assert ("900 euros" in done.answer, "reranker is unavailable" in done.notice) == (True, True)


def test_the_reranker_reads_the_part_of_a_long_passage_that_matches(company):
    filler = " ".join(f"Shelf {n} holds paper and toner for the second floor." for n in range(12))
    company.add(f"{filler} The yearly bonus is 900 euros.")
    company.add("Ask payroll about the bonus.")
    hits = retrieve(company.owner, "How much is the yearly bonus?", rerank=True).hits
    [best] = [hit for hit in hits if hit.placings["reranker"].rank == 1]
    assert best.text == f"{filler} The yearly bonus is 900 euros."


def test_metadata_that_could_not_be_sent_back_is_refused(company):
    api, path = Api(company.owner), f"documents/{company.add('Text.').id}/"
    assert "too large" in api.patch(path, {"metadata": {"mass": [2e30]}}).json()["detail"]
    assert api.patch(path, {"metadata": {"mass": 2e18}}).json()["metadata"] == {"mass": 2e18}
