from typing import Any
from uuid import UUID

from django import forms
from django.db.models import Prefetch
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from accounts.access import find
from accounts.errors import Refused
from accounts.models import Member
from accounts.tenancy import acting_as
from accounts.views.base import MemberPage
from accounts.views.fields import Chosen
from assistant.answering import MAX_QUESTION_LENGTH
from assistant.diagnosis import Stage, diagnose
from assistant.feedback import add_liked_questions
from search.actions import evaluations, ranking
from search.evaluation.questions import document_ids, read_questions
from search.evaluation.running import BASELINE
from search.models import Evaluation, QuestionSet

SHOWN_QUESTIONS = 100


class QuestionsFile(forms.Form):
    file = forms.FileField(
        label="A CSV or JSONL file",
        help_text="Columns: question, document (its file name or title), and optionally grade.",
    )


class Missing(forms.Form):
    question = forms.CharField(max_length=MAX_QUESTION_LENGTH)
    document = forms.CharField(
        label="The document that should be found", help_text="Its file name or title."
    )
    reader = forms.EmailField(
        label="Who asked (optional)", required=False, help_text="Their email."
    )


class Lab(MemberPage):
    admins_only = True
    in_transaction = False

    def get(self, request: HttpRequest, stages: list[Stage] | None = None) -> HttpResponse:
        runs = Prefetch("evaluations", Evaluation.objects.defer("report").order_by("-created_at"))
        with acting_as(self.member):
            return self.render(
                "assistant/lab.html",
                sets=QuestionSet.objects.defer("questions")
                .prefetch_related(runs)
                .order_by("-created_at"),
                file_form=self.form(QuestionsFile, "upload"),
                missing_form=self.form(Missing, "diagnose"),
                stages=stages,
            )

    def do_upload(self) -> HttpResponse:
        file = self.cleaned(QuestionsFile)["file"]
        with acting_as(self.member):
            return self._run(
                evaluations.add_question_set(self.member, file.name, read_questions(file)).id
            )

    def do_liked(self) -> HttpResponse:
        return self._run(add_liked_questions(self.member).id)

    def do_run(self) -> HttpResponse:
        return self._run(self.cleaned(Chosen)["id"])

    def do_delete(self) -> None:
        evaluations.delete_question_set(self.member, self.cleaned(Chosen)["id"])

    def do_diagnose(self) -> HttpResponse:
        asked = self.cleaned(Missing)
        with acting_as(self.member):
            [document] = document_ids({asked["document"]}).values()
            reader = Member.objects.filter(
                email=(asked["reader"] or self.member.email).lower()
            ).first()
        if reader is None:
            raise Refused(f"{asked['reader']} is not a member.")
        stages = diagnose(self.member, asked["question"], UUID(document), reader_id=reader.id)
        return self.get(self.request, stages)

    def _run(self, question_set: UUID) -> HttpResponse:
        return redirect(
            self.url("evaluation", evaluations.start_evaluation(self.member, question_set).id)
        )


class Report(MemberPage):
    admins_only = True

    def get(self, request: HttpRequest, id: UUID) -> HttpResponse:
        evaluation = find(Evaluation.objects.select_related("question_set"), id)
        report = evaluation.report or {"systems": {}, "questions": []}
        # Postgres keeps no order of keys, and a template cannot name one with an @ in it.
        systems = sorted(
            _without_at(report["systems"]).items(), key=lambda pair: -pair[1]["ndcg10"]
        )
        questions = sorted(
            report["questions"],
            key=lambda row: row["scores"][BASELINE] - max(row["scores"].values()),
        )
        rows = [
            (row, [(row["scores"][name], row["scores"][BASELINE]) for name, _ in systems])
            for row in questions[:SHOWN_QUESTIONS]
        ]
        return self.render(
            "assistant/report.html", evaluation=evaluation, systems=systems, rows=rows
        )

    def do_apply(self, id: UUID) -> None:
        evaluations.apply_learned(self.member, id)
        self.say("Searches now use the learned fusion.")

    def do_undo(self, id: UUID) -> None:
        ranking.undo_ranking(self.member)
        self.say("The earlier ranking is back.")


def _without_at(value: Any) -> Any:
    if isinstance(value, dict):
        return {name.replace("@", ""): _without_at(inner) for name, inner in value.items()}
    return value
