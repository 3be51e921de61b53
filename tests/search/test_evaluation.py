import gzip
import json
import random

import pytest
import pytrec_eval
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.test.client import MULTIPART_CONTENT
from hypothesis import given
from hypothesis import strategies as st

from accounts.tenancy import all_workspaces
from assistant.diagnosis import diagnose
from search.actions import documents, ranking, sharing
from search.evaluation.learning import learn
from search.evaluation.metrics import measure
from search.grants import Grantees
from search.retrieval.filters import Filters
from search.retrieval.ranking import Ranking
from tests.cast import Api, ask, signed_in
from tests.installation import eventually

names = st.integers(0, 40).map(str)
TEXTS = {
    "leave": "Staff get 25 days of leave.",
    "pay": "Pay day is the 25th.",
    "wifi": "The Wi-Fi is open.",
}


@given(
    st.lists(names, unique=True, min_size=1), st.dictionaries(names, st.integers(1, 4), min_size=1)
)
def test_metrics_agree_with_trec_eval(found, grades):
    theirs = {
        "ndcg@10": "ndcg_cut_10",
        "mrr": "recip_rank",
        "recall@5": "recall_5",
        "recall@20": "recall_20",
    }
    evaluator = pytrec_eval.RelevanceEvaluator({"q": grades}, {"ndcg_cut", "recip_rank", "recall"})
    expected = evaluator.evaluate({"q": {name: -float(rank) for rank, name in enumerate(found)}})[
        "q"
    ]
    ours = measure(found, grades)
    assert {name: ours[name] for name in theirs} == pytest.approx(
        {a: expected[b] for a, b in theirs.items()}
    )


@pytest.fixture
def firm(company):
    company.documents = company.add_all(TEXTS)
    sharing.set_readers(company.owner, company.collection.id, Grantees(everyone=True))
    return company


def evaluated(admin, **form):
    api = Api(admin)
    made = api.post("question-sets/", form, MULTIPART_CONTENT)
    if made.status_code != 201:
        return made.json()
    started = api.post(f"question-sets/{made.json()['id']}/").json()
    path = f"evaluations/{started['id']}/"
    eventually(lambda: api.get(path).json()["status"] in ("ready", "failed"))
    return api.get(path).json()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (
            "q.csv",
            "My questions;\n\nQuestion;Document\nHow much leave?;leave\nPay day;pay\n".encode(
                "utf-16"
            ),
        ),
        (
            "q.jsonl",
            b'{"query": "How much leave?", "documents": ["leave"]}\n'
            b'{"query": "Pay day", "document": "pay"}',
        ),
    ],
)
def test_uploaded_questions_are_scored_in_every_mode(firm, name, content):
    evaluation = evaluated(firm.admin, file=SimpleUploadedFile(name, content))
    systems = evaluation["report"]["systems"]
    assert systems.keys() == {"keyword", "ts_rank", "vector", "hybrid", "reranked"}
    assert (systems["hybrid"]["ndcg@10"], systems["hybrid"]["by_kind"].keys()) == (
        1,
        {"question", "keywords"},
    )
    page = signed_in(firm.admin).get(f"/w/{firm.slug}/admin/evaluations/{evaluation['id']}/")
    assert "No change to the fusion is recommended" in page.text


def test_a_document_that_the_admin_may_not_read_is_as_unknown_as_a_missing_one(firm):
    for asked in ("How many days of leave do staff get?", "When is pay day?"):
        done = ask(firm.teammate, asked)
        Api(firm.teammate).put(f"turns/{done.turn}/feedback/", {"feedback": "up"})
    sharing.restrict_documents(firm.owner, [firm.documents["pay"].id], Grantees())
    file = SimpleUploadedFile("q.csv", b"question,document\nWhen?,pay\n")
    assert (
        "No documents that you may read are called 'pay'"
        in evaluated(firm.admin, file=file)["detail"]
    )
    assert [row["text"][:8] for row in evaluated(firm.admin)["report"]["questions"]] == ["How many"]


def test_a_real_gain_is_recommended_and_shuffled_labels_recommend_nothing(company):
    chance = random.Random(0)
    codes = ["".join(chance.choices("bcdfgkqvxz", k=4)) for _ in range(40)]
    filler = "The printer on the second floor jams when the tray is full, says"
    added = company.add_all({code: f"{filler} {code}." for code in codes})
    # The model sees the pieces of another code in each question. Keywords see only a whole word.
    distractors = {
        code: " ".join([other + "s" * 2] * 4)
        for code, other in zip(codes, codes[::-1], strict=True)
    }
    ranking.set_ranking(company.admin, Ranking(alpha=1, ts_rank_weight=0))
    questions = [
        {"text": f"{code} {distractors[code]}", "grades": {str(added[code].id): 1}}
        for code in codes
    ]
    learned = learn(company.owner, questions, lambda: None)
    assert learned["recommended"]
    assert learned["ranking"]["alpha"] < 1

    labels = chance.sample([question["grades"] for question in questions], len(questions))
    shuffled = [
        question | {"grades": each} for question, each in zip(questions, labels, strict=True)
    ]
    assert not learn(company.owner, shuffled, lambda: None)["recommended"]
    ranking.undo_ranking(company.admin)
    assert Api(company.admin).get("ranking/").json()["alpha"] == Ranking().alpha


def test_the_command_scores_a_folder_writes_runs_and_leaves_nothing(worker, tmp_path, capsys):
    corpus = "".join(json.dumps({"_id": name, "text": text}) + "\n" for name, text in TEXTS.items())
    (tmp_path / "corpus.jsonl.gz").write_bytes(gzip.compress(corpus.encode()))
    (tmp_path / "queries.jsonl").write_text('{"_id": 1, "text": "vacation entitlement"}\n')
    (tmp_path / "qrels").mkdir()
    (tmp_path / "qrels" / "test.tsv").write_text("query-id\tcorpus-id\tscore\n1\tleave\t1\n")
    before = all_workspaces()
    call_command("eval", tmp_path, json=True, runs=tmp_path / "runs")
    scores = json.loads(capsys.readouterr().out)
    assert scores["keyword"]["ndcg@10"] == 0 < scores["vector"]["ndcg@10"]
    assert "1 Q0 leave " in (tmp_path / "runs" / "vector.trec").read_text()
    assert all_workspaces() == before


def test_a_diagnosis_names_the_stage_that_lost_the_document(firm):
    leave, question = firm.documents["leave"], "How many days of leave do staff get?"

    def last(asked=question, **options):
        stage = diagnose(firm.admin, asked, leave.id, **options)[-1]
        return stage.name, stage.passed, bool(stage.advice)

    assert last() == ("Answer", True, False)
    assert last("Is there a gym?") == ("Answer", False, True)
    assert last(filters=Filters(file_types=["pdf"])) == ("Filters", False, True)
    sharing.restrict_documents(firm.owner, [leave.id], Grantees(members=[firm.admin.id]))
    assert last(reader_id=firm.teammate.id) == ("Permission", False, True)
    documents.trash_documents(firm.owner, [leave.id])
    assert diagnose(firm.owner, question, leave.id)[-1].finding == "It is in the trash."
