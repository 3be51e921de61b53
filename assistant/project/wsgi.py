"""What the web server runs. It takes requests only once it can answer them quickly."""

import gc
import os

from django.core.wsgi import get_wsgi_application

os.environ["DJANGO_SETTINGS_MODULE"] = "assistant.project.settings"
application = get_wsgi_application()

from assistant.project.warming import warm_up  # noqa: E402  It needs Django to be set up.

warm_up()
gc.freeze()
