"""SCIM 2.0, through which a company's directory manages people and groups."""
