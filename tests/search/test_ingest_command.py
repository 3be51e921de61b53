import pytest
from django.core.management import CommandError, call_command

from tests.cast import found


@pytest.fixture
def ingest(company, tmp_path, capsys):
    def run(name, files, **options):
        (folder := tmp_path / name).mkdir(parents=True, exist_ok=True)
        for file, text in files.items():
            (folder / file).write_text(text) if text else (folder / file).unlink()
        call_command("ingest", folder, workspace=company.slug, email=company.owner.email, **options)
        return capsys.readouterr().out

    return run


def test_a_folder_goes_into_a_namesake_only_when_told_to(company, ingest):
    with pytest.raises(CommandError, match="not made from this folder"):
        ingest(company.collection.name, {"memo.txt": "The depot will close."})
    assert found(company.teammate, "depot") == []
    ingest(company.collection.name, {}, collection=company.collection.name)
    assert found(company.teammate, "depot") == ["memo.txt"]


def test_replaced_and_missing_files_are_reported_and_trashed_on_request(company, ingest):
    ingest("docs", {"a.txt": "Note one.", "b.txt": "Note two."})
    report = ingest("docs", {"a.txt": "Note three.", "b.txt": None})
    assert "0 added, 1 replaced, 0 unchanged.\n1 not in the folder" in report
    assert len(found(company.owner, "note")) == 2
    ingest("docs", {}, delete=True)
    assert found(company.owner, "note") == ["a.txt"]


def test_deleting_spares_what_came_from_elsewhere(company, ingest):
    company.add("A note from the API.", external_id="api")
    shared = {"collection": company.collection.name}
    ingest("one", {"a.txt": "Note one.", "b.txt": "Note two."}, **shared)
    ingest("other", {"c.txt": "Note three."}, **shared)
    assert "1 came from other folders" in ingest("one", {"b.txt": None}, delete=True, **shared)
    assert sorted(found(company.owner, "note")) == ["a.txt", "api", "c.txt"]
