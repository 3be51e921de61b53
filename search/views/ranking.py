from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse

from accounts.views.base import MemberPage
from search.access import live_index
from search.actions.ranking import set_ranking
from search.defaults import default_ranking
from search.retrieval.ranking import CHOICES, RANGES, Ranking

EXPLAINED = {
    "fusion": ("Fusion", "rrf adds up ranks. score adds up normalised scores."),
    "alpha": ("Weight of meaning (alpha)", "Keywords get the rest, up to 1."),
    "ts_rank_weight": ("Weight of passages with every word", ""),
    "exact_weight": ("Weight of quoted phrases and identifiers", ""),
    "sparse_weight": ("Weight of learned sparse terms", "Only if the index has such a model."),
    "k": ("k, for rrf", "Lower values favour each list's first hits."),
    "depth": ("Hits taken from each list", ""),
    "normalisation": ("Normalisation, for score", ""),
    "mean": ("Mean, for score", ""),
    "k1": ("BM25 k1", "How much a repeated word counts."),
    "b": ("BM25 b", "How much a long passage is marked down."),
    "rerank_depth": ("Hits to rerank, on request", ""),
    "rerank_weight": ("Weight of the reranker", ""),
}


class RankingForm(forms.Form):
    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        for name, kind in Ranking.__annotations__.items():
            field: forms.Field
            if name in CHOICES:
                field = forms.ChoiceField(choices=[(each, each) for each in CHOICES[name]])
            else:
                number = forms.IntegerField if kind is int else forms.FloatField
                field = number(min_value=RANGES[name][0], max_value=RANGES[name][1])
            field.label, field.help_text = EXPLAINED[name]
            self.fields[name] = field


class RankingSettings(MemberPage):
    admins_only = True

    def get(self, request: HttpRequest) -> HttpResponse:
        form = self.form(RankingForm, "save", **live_index().ranking)
        return self.render("search/ranking.html", form=form)

    def do_save(self) -> None:
        set_ranking(self.member, Ranking(**self.cleaned(RankingForm)))
        self.say("Saved.")

    def do_reset(self) -> None:
        set_ranking(self.member, default_ranking(live_index().language))
        self.say("The defaults are back.")
