from importlib import import_module

from django.apps import AppConfig


class AssistantConfig(AppConfig):
    name = "assistant"

    def ready(self) -> None:
        import_module("assistant.project.celery")  # Or tasks would go to Celery's default broker.
