from django import forms
from django.http import HttpRequest, HttpResponse

from accounts.actions import workspaces
from accounts.models.tenant import SHORTEST_AUDIT_DAYS
from accounts.views.base import MemberPage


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
