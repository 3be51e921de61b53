"""Form fields that several pages use."""

from typing import Any
from uuid import UUID

from django import forms


def password_field(label: str, *, is_new: bool = False, **options: Any) -> forms.CharField:
    purpose = "new-password" if is_new else "current-password"
    if is_new:
        options.setdefault("help_text", "At least 10 characters.")
    widget = forms.PasswordInput({"autocomplete": purpose})
    return forms.CharField(label=label, max_length=1000, strip=False, widget=widget, **options)


def secret_field(label: str) -> forms.CharField:
    return forms.CharField(
        label=label,
        required=False,
        max_length=4000,
        widget=forms.PasswordInput({"autocomplete": "off"}),
        help_text="Stored encrypted and never shown again. Leave it empty to keep the stored one.",
    )


def date_field(label: str, **options: Any) -> forms.DateField:
    widget = forms.DateInput({"type": "date"})
    return forms.DateField(label=label, required=False, widget=widget, **options)


class IdsField(forms.Field):
    widget = forms.MultipleHiddenInput

    def to_python(self, value: Any) -> list[UUID]:
        try:
            return [UUID(each) for each in value or [] if each]
        except ValueError:
            raise forms.ValidationError("That is not an id.") from None


class Chosen(forms.Form):
    id = forms.UUIDField()


class Named(forms.Form):
    name = forms.CharField(max_length=200)
