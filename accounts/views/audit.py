from django import forms
from django.http import HttpRequest, HttpResponseBase, StreamingHttpResponse

from accounts import audit, trail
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
