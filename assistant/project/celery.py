"""What the worker and the scheduler run, once the launcher has set Django up."""

from celery.signals import setup_logging

from search.broker import app

# Seconds between runs.
SCHEDULE = {
    "search.tasks.sweep": 2,
    "search.tasks.tidy": 3600,
    "assistant.tasks.expire": 3600,
}

app.conf.beat_schedule = {
    task: {"task": task, "schedule": seconds, "options": {"expires": seconds}}
    for task, seconds in SCHEDULE.items()
}
setup_logging.connect(lambda **_: None, weak=False)  # Django's settings have done it.
app.autodiscover_tasks()
