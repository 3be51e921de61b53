from assistant.models.conversations import Answer, Conversation, Feedback, Turn
from assistant.models.endpoints import LanguageModel, TokenUse

__all__ = ["Answer", "Conversation", "Feedback", "LanguageModel", "TokenUse", "Turn"]
