"""What the API tells of the stored data, in calls that the first release has too."""

from google.protobuf.json_format import MessageToDict

DOMAINS = ("restaurants", "hotels")
MEMBERS = ("ann", "björn")
GROUP = "trip"
ERASED, BEING_ERASED = "erased-user", "half-erased-user"
SETTINGS = {
    "CDGRS_AUTO_REFRESH": "false",
    "CDGRS_HISTORY_SECONDS": "1e9",  # Saved answers would otherwise expire after a week.
}


def contents(client):
    """Return the stored records by subject, without anything that a refresh works out."""
    found = {
        "profiles": _plain(client.list_profiles(page_size=1000).profiles),
        "groups": _plain(client.list_groups().groups),
        "the group's answers": _plain(client.list_answers(group_id=GROUP).answers),
        "scales": {each.name: [each.min_rating, each.max_rating] for each in client.get_status().domains},
    }
    for domain in DOMAINS:
        found[f"{domain} items"] = _plain(client.list_items(domain, page_size=1000).items)
        found[f"{domain} visits"] = [v for part in client.export_visits(domain) for v in _plain(part.visits)]
        found[f"{domain} ratings"] = sorted(
            list(row)
            for c in (part.columns for part in client.export_ratings(domain))
            for row in zip(c.user_ids, c.item_ids, c.ratings, c.timestamp_micros, strict=True)
        )
    for user in MEMBERS:
        export = client.export_user(user)
        export.ClearField("reputation")
        found[f"export of {user}"] = MessageToDict(export)
    return found


def _plain(messages):
    return [MessageToDict(message) for message in messages]
