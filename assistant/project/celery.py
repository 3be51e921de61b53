"""The Celery application, and what the scheduler asks of it."""

import os

from celery import Celery
from celery.signals import setup_logging
from django.conf import settings

os.environ["DJANGO_SETTINGS_MODULE"] = "assistant.project.settings"

# Seconds between runs.
SCHEDULE = {
    "search.tasks.sweep": 2,
    "search.tasks.tidy": 3600,
    "assistant.tasks.expire": 3600,
}

app = Celery("citewell", broker=settings.INSTALLATION.broker_url)
app.conf.update(
    task_ignore_result=True,
    worker_prefetch_multiplier=1,
    worker_enable_remote_control=False,
    broker_connection_max_retries=None,
    beat_schedule={
        task: {"task": task, "schedule": seconds, "options": {"expires": seconds}}
        for task, seconds in SCHEDULE.items()
    },
)
setup_logging.connect(lambda **_: None, weak=False)  # Django's settings have done it.
app.set_default()
app.autodiscover_tasks()
