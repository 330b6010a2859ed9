breaking_changes:
  - Every role and playbook fails on an unknown variable that starts with ``stowage_``, and names the nearest known one.
    To upgrade, correct such variables, and give your own another prefix.
  - The roles fail when ``stowage_only`` has a name that no host of the play lists, when no entry has the series in
    ``stowage_snapshot_series``, or when ``taken_by`` is no host of the inventory. ``release`` still takes an unlisted
    volume that exists. To upgrade, remove the names that match nothing.
  - The roles' playbooks fail when a part of ``stowage_hosts`` matches no host or group. They check that in a first
    play, so ``localhost`` shows in the recap. To upgrade, remove that part, or define the group even when it is empty.
  - The role ``snapshot`` fails on an entry whose ``snapshot`` or ``backup`` is plain text, unless the volume was made from
    that kind of copy. To upgrade, write a mapping with ``series`` for a schedule, or with ``source`` for a source.
  - In an entry of ``stowage_volumes``, a blank ``image``, ``snapshot``, ``volume``, ``backup`` or ``series`` is an error,
    and a blank ``description`` empties the description. To upgrade, write ``null`` or ``omit`` where you mean unset.
  - The role ``cleanup`` fails on a blank or null scope, which used to select nothing, and on a
    ``stowage_cleanup_report_only`` that is neither yes nor no. To upgrade, leave the variable out, or give an empty list
    to select nothing.
  - The playbook ``detach`` fails when the server or a volume doesn't exist. To upgrade, remove those names, or use the
    module ``server_volume``, which only warns.
minor_changes:
  - An entry of ``stowage_volumes`` takes ``id``, and ``stowage_only`` takes such ids.
  - The keys of an entry show in ``ansible-doc -t role stowage.openstack.provision``.
bugfixes:
  - The roles ``release``, ``move`` and ``snapshot`` work when the password in ``stowage_cloud`` is part of the name of a
    volume or server.
  - The role ``cleanup`` uses the ``cloud`` and ``timeout`` of ``module_defaults`` when its own variables are unset, and
    honours ``stowage_cleanup_full_result``.
  - In check mode, ``provision`` refuses a missing volume that has no size or source, as a real run does.
  - In check mode, the totals and the CSV file of ``cleanup`` say "would be deleted".
