"""Setting some of a profile's fields."""

from collections.abc import Collection, Iterable

from google.protobuf.field_mask_pb2 import FieldMask

from cdgrs.storage.journal import Change
from cdgrs.v1.profile_service_pb2 import DomainPreferences, Profile
from cdgrs_gateway.people.directory import profile_change

_IN_DOMAIN = "domains."


def profile_fields(domains: Iterable[str]) -> list[str]:
    """Return all that an update may name: a field, or one in a domain as `domains.hotels.budget`."""
    wants = DomainPreferences.DESCRIPTOR.fields_by_name
    return [
        *Profile.DESCRIPTOR.fields_by_name,
        *(f"{_IN_DOMAIN}{d}.{name}" for d in domains for name in wants),
    ]


def updating(names: Collection[str], given: Profile, stored: bytes | None) -> list[Change]:
    """Return the change that takes the named fields from `given`, and the rest from the stored profile."""
    profile = Profile.FromString(stored) if stored else Profile(user_id=given.user_id)
    for name in names:
        if not name.startswith(_IN_DOMAIN):
            _copy(name, given, profile)
            continue
        domain, _, want = name.removeprefix(_IN_DOMAIN).rpartition(".")
        _copy(want, given.domains.get(domain, DomainPreferences()), profile.domains[domain])
        if not profile.domains[domain].ByteSize():
            del profile.domains[domain]
    return [profile_change(profile)]


def _copy(name: str, source: Profile | DomainPreferences, target: Profile | DomainPreferences) -> None:
    target.ClearField(name)  # type: ignore[arg-type]
    if any(field.name == name for field, _ in source.ListFields()):  # A merge would set an unset number to 0.
        FieldMask(paths=[name]).MergeMessage(source, target)
