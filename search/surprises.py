import logging
from uuid import UUID

logger = logging.getLogger(__name__)


def logged(error: Exception, work: str, workspace: UUID) -> str:
    """What to tell people of an unforeseen failure. Its own words may quote a document."""
    logger.error("%s failed in workspace %s", work, workspace, exc_info=error)
    return f"{work} failed with {type(error).__name__}. The worker's log has the details."
