from accounts.database import execute
from accounts.tenancy import all_workspaces
from assistant.actions import conversations
from search.broker import app


@app.task
def expire() -> None:
    """Removes what is older than each workspace keeps."""
    for workspace in all_workspaces():
        conversations.expire(workspace)
    execute("SELECT expire_audit()")
    execute("DELETE FROM django_session WHERE expire_date < now()")
