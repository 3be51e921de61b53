from django import forms
from django.conf import settings
from django.http import HttpRequest, HttpResponse

from accounts.tenancy import acting_as
from accounts.views.base import MemberPage
from accounts.views.fields import secret_field
from assistant.actions import endpoints
from assistant.endpoints import tokens_this_month
from assistant.insights import insights


class ModelForm(forms.Form):
    url = forms.CharField(
        label="Address",
        max_length=500,
        required=False,
        help_text="Any OpenAI-compatible endpoint, such as https://api.openai.com/v1",
    )
    model = forms.CharField(max_length=200, required=False)
    key = secret_field("Key")
    context_tokens = forms.IntegerField(
        label="Context size, in tokens",
        min_value=endpoints.LEAST_CONTEXT,
        max_value=endpoints.MOST_CONTEXT,
        help_text="No more than the server gives the model. Ollama's default is 4096.",
    )
    monthly_tokens = forms.IntegerField(
        label="Monthly budget, in tokens",
        min_value=0,
        max_value=endpoints.LARGEST_BUDGET,
        required=False,
        help_text="Once it is spent, answers are quoted until the next month.",
    )


class ModelPage(MemberPage):
    admins_only = True
    in_transaction = False

    def get(self, request: HttpRequest) -> HttpResponse:
        stored = endpoints.language_model(self.member)
        with acting_as(self.member):
            used = tokens_this_month()
        return self.render(
            "assistant/language_model.html",
            form=self.form(ModelForm, "save", **stored),
            in_use=stored["model"] if stored["url"] else settings.LLM_URL and settings.LLM_MODEL,
            used=used,
        )

    def do_save(self) -> None:
        endpoints.set_language_model(self.member, **self.cleaned(ModelForm))
        self.say("Saved.")

    def do_test(self) -> None:
        self.say(endpoints.test_language_model(self.member))


class InsightsPage(MemberPage):
    admins_only = True

    def get(self, request: HttpRequest) -> HttpResponse:
        seen = insights(self.member)
        return self.render(
            "assistant/insights.html",
            seen=seen,
            busiest=max(day.questions for day in seen.days) or 1,
            most_tokens=max(day.tokens for day in seen.days) or 1,
        )
