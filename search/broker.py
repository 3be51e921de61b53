"""The Celery application. Only what sends or takes work imports it, so commands start sooner."""

from celery import Celery
from django.conf import settings

app = Celery("citewell", broker=settings.INSTALLATION.broker_url)
app.conf.update(
    task_ignore_result=True,
    worker_prefetch_multiplier=1,
    worker_enable_remote_control=False,
    broker_connection_max_retries=None,
)
