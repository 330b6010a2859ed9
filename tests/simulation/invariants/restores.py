"""A restore puts no data at risk, and ends with one whole set in service."""

from ansible_collections.stowage.openstack.plugins.module_utils._metadata import SET


def _runs(play):
    return [outcome for outcome in play.history.outcomes if outcome.call.module == "restore"]


def restore_deletes_no_data(play):
    """It may delete a volume of its own that lost the contest for its name, or that was never filled."""
    for change in play.history.changes:
        if change.event == "deleting" and change.by in _runs(play):
            life = play.history.of(change.id)
            has_failed = any(each.status.startswith("error") for each in life)
            if not life[0].by or (change.is_committed and not has_failed):
                yield f"at {change.at:.3f}, {change.by.label} deleted {change.name} ({change.id})"


def old_volumes_serve_until_the_new_are_whole(play):
    whole = set()
    for change in play.history.changes:
        is_new = change.kind == "volume" and play.history.of(change.id)[0].by
        if is_new and change.status == "available" and change.is_committed:
            whole.add(change.name.partition("~")[0])
        elif change.status == "detaching" and change.by in _runs(play) and not whole >= set(change.by.call.items):
            yield f"at {change.at:.3f}, {change.by.label} detached {change.name} while only {sorted(whole)} were whole"


def a_rerun_finishes_the_restore(play):
    """With one new volume for each old one, all from the newest complete set."""
    last = next(reversed(_runs(play)), None)
    if last is None or last.result is None or last.codes:
        return
    cloud, names = play.cloud, last.call.items
    copies = cloud.snapshots.rows | cloud.backups.rows
    volumes = [volume for volume in cloud.volumes if play.history.of(volume.id)[-1].is_committed]
    serving = sorted(
        (volume.name, (copy := copies.get(volume.snapshot_id or volume.backup_id)) and copy.metadata[SET])
        for volume in volumes
        if volume.holds
    )
    if serving != [(name, "set1") for name in sorted(names)] or len(volumes) != 2 * len(names):
        yield f"{serving} are in service, of {sorted(volume.name for volume in volumes)}"


CHECKS = (restore_deletes_no_data, old_volumes_serve_until_the_new_are_whole, a_rerun_finishes_the_restore)
