"""Which language model a workspace talks to, and how much it has said this month."""

from dataclasses import dataclass
from functools import cache
from uuid import UUID

import httpx
from django.conf import settings
from django.db.models import Sum
from django.utils import timezone

from accounts import outbound
from accounts.allowances import client_for
from accounts.database import execute
from accounts.sealing import unseal
from accounts.tenancy import as_worker
from assistant.llm import Completion, Endpoint, Message, Usage
from assistant.models import LanguageModel, TokenUse


@dataclass(frozen=True)
class Connection:
    workspace: UUID
    endpoint: Endpoint
    http: httpx.Client
    over_budget: bool

    def complete(self, messages: list[Message]) -> Completion:
        return Completion(self.http, self.endpoint, messages)

    def charge(self, usage: Usage) -> None:
        with as_worker(self.workspace):
            execute(
                """INSERT INTO assistant_tokenuse AS used (workspace_id, day, tokens)
                   VALUES (%s, current_date, %s) ON CONFLICT (workspace_id, day)
                   DO UPDATE SET tokens = used.tokens + excluded.tokens""",
                [self.workspace, usage.prompt_tokens + usage.completion_tokens],
            )


def connection_of(workspace: UUID) -> Connection | None:
    """None when neither the workspace nor the installation has an endpoint."""
    with as_worker(workspace):
        own = LanguageModel.objects.first() or LanguageModel()
        over_budget = own.monthly_tokens is not None and tokens_this_month() >= own.monthly_tokens
    if own.url:
        endpoint = Endpoint(own.url, own.model, unseal(own.sealed_key), own.context_tokens)
        return Connection(workspace, endpoint, client_for(workspace), over_budget)
    if settings.LLM_URL:
        endpoint = Endpoint(
            settings.LLM_URL, settings.LLM_MODEL, settings.LLM_KEY, settings.LLM_CONTEXT_TOKENS
        )
        return Connection(workspace, endpoint, _operators_client(), over_budget)
    return None


def tokens_this_month() -> int:
    used = TokenUse.objects.filter(day__gte=timezone.now().date().replace(day=1))
    return used.aggregate(total=Sum("tokens"))["total"] or 0


@cache
def _operators_client() -> httpx.Client:
    return outbound.client(trusted=True)
