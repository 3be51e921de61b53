from accounts.models.allowances import Allowance
from accounts.models.audit import AuditEvent, Exposure
from accounts.models.identity import Invitation, SignOn
from accounts.models.keys import ApiKey, Scope
from accounts.models.people import Group, GroupMember, Member, User
from accounts.models.tenant import TenantKey, TenantModel, TenantRecord, Workspace

__all__ = [
    "Allowance",
    "ApiKey",
    "AuditEvent",
    "Exposure",
    "Group",
    "GroupMember",
    "Invitation",
    "Member",
    "Scope",
    "SignOn",
    "TenantKey",
    "TenantModel",
    "TenantRecord",
    "User",
    "Workspace",
]
