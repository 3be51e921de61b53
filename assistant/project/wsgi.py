"""What the web server runs. It takes requests only once it can answer them quickly."""

import gc
import sys

from django.core.wsgi import get_wsgi_application
from gunicorn.arbiter import Arbiter

from assistant.launcher import management
from assistant.launcher.errors import CannotStart

try:
    management.start_role()
except CannotStart as error:
    print(error, file=sys.stderr)
    sys.exit(Arbiter.WORKER_BOOT_ERROR)
application = get_wsgi_application()

from assistant.project.warming import warm_up  # noqa: E402  It needs Django to be set up.

warm_up()
gc.freeze()
