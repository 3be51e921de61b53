from django import forms
from django.conf import settings
from django.http import HttpRequest, HttpResponse

from accounts.views.base import MemberPage
from search.actions import indexes
from search.defaults import CHUNK_RANGE
from search.inference import ModelSpec
from search.inference.spec import OFFERED_MODELS, PROVIDERS
from search.languages import LANGUAGES


class ModelForm(forms.Form):
    provider = forms.ChoiceField(choices=[(name, name) for name in PROVIDERS])
    name = forms.CharField(
        label="Model", max_length=300, widget=forms.TextInput({"list": "models"})
    )
    url = forms.CharField(label="Address, if hosted", max_length=500, required=False)
    key = forms.CharField(
        label="Key, if hosted", max_length=4000, required=False, widget=forms.PasswordInput
    )


class Recipe(ModelForm):
    language = forms.ChoiceField(choices=sorted(LANGUAGES.items(), key=lambda pair: pair[1]))
    chunk_tokens = forms.IntegerField(
        label="Longest passage, in tokens", min_value=CHUNK_RANGE[0], max_value=CHUNK_RANGE[1]
    )
    sparse = forms.CharField(
        label="Learned sparse model (optional)",
        max_length=300,
        required=False,
        widget=forms.TextInput({"list": "models"}),
    )


class Models(MemberPage):
    admins_only = True
    in_transaction = False

    def get(self, request: HttpRequest) -> HttpResponse:
        live, spare, progress = indexes.state(self.member)
        shown = indexes.described(live)
        recipe = shown | shown["embedder"] | {"sparse": live.sparse and live.sparse["name"]}
        return self.render(
            "search/models.html",
            indexes={"Live": shown} | ({"Spare": indexes.described(spare)} if spare else {}),
            progress=progress,
            done=progress and progress.documents - progress.lacking,
            build_form=self.form(Recipe, "build", **recipe),
            reranker_form=self.form(ModelForm, "reranker", **shown["reranker"]),
            offered=[
                *(name for names in OFFERED_MODELS.values() for name in names),
                *settings.EXTRA_MODELS,
            ],
        )

    def do_build(self) -> None:
        recipe, stored = self.cleaned(Recipe), indexes.state(self.member).live.embedder
        model = self.cleaned(ModelForm)
        is_unchanged = not model["key"] and all(
            model[n] == stored[n] for n in ("provider", "name", "url")
        )
        indexes.build(
            self.member,
            recipe["language"],
            recipe["chunk_tokens"],
            None if is_unchanged else ModelSpec(**model),
            ModelSpec("local", recipe["sparse"]) if recipe["sparse"] else None,
        )

    def do_switch(self) -> None:
        indexes.switch(self.member)
        self.say("Switched. The earlier index is kept up to date until you discard it.")

    def do_resume(self) -> None:
        indexes.resume(self.member)

    def do_discard(self) -> None:
        indexes.discard(self.member)

    def do_reranker(self) -> None:
        indexes.set_reranker(self.member, ModelSpec(**self.cleaned(ModelForm)))
        self.say("Saved.")
