from django import forms
from django.http import HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse

from accounts import audit, trail
from accounts.actions import workspaces
from accounts.models.tenant import SHORTEST_AUDIT_DAYS
from accounts.views.base import MemberPage
from accounts.views.fields import date_field

AREAS = ("collection", "document", "group", "key", "member", "sign_on", "source", "workspace")


class Filter(forms.Form):
    action = forms.ChoiceField(
        label="About",
        required=False,
        choices=[("", "Anything"), *((area, area.replace("_", "-").title()) for area in AREAS)],
    )
    actor = forms.CharField(label="By", required=False)
    since = date_field("From")
    until = date_field("To")
    target = forms.UUIDField(required=False, widget=forms.HiddenInput)


class WorkspaceForm(forms.Form):
    name = forms.CharField(max_length=100)
    conversation_days = forms.IntegerField(
        label="Days to keep conversations",
        min_value=1,
        max_value=36500,
        required=False,
        help_text="Counted from the last question. Leave it empty to keep them.",
    )
    audit_days = forms.IntegerField(
        label="Days to keep the audit log",
        min_value=SHORTEST_AUDIT_DAYS,
        max_value=36500,
        required=False,
        help_text=f"At least {SHORTEST_AUDIT_DAYS}. Leave it empty to keep it.",
    )


class AuditLog(MemberPage):
    admins_only = True

    def get(self, request: HttpRequest) -> HttpResponseBase:
        found = trail.events(self.member, **self.asked(Filter))
        if "csv" in request.GET:
            audit.record(self.member, "workspace.audit_exported", None)
            return StreamingHttpResponse(
                trail.as_csv(self.member, found),
                content_type="text/csv; charset=utf-8",
                headers={"Content-Disposition": 'attachment; filename="audit.csv"'},
            )
        form = Filter(request.GET, label_suffix="")
        return self.render("accounts/audit.html", rows=self.paged(found), form=form)


class WorkspaceSettings(MemberPage):
    admins_only = True

    def get(self, request: HttpRequest) -> HttpResponse:
        stored = {name: getattr(self.member.workspace, name) for name in WorkspaceForm.base_fields}
        return self.render(
            "accounts/workspace.html", form=self.form(WorkspaceForm, "save", **stored)
        )

    def do_save(self) -> None:
        workspaces.change_workspace(self.member, **self.cleaned(WorkspaceForm))
        self.say("Saved.")
