breaking_changes:
  - Blank text is an error for an option that selects something or names a source, such as ``name``, ``server``, ``volume``,
    ``snapshot``, ``backup``, ``image``, ``series``, ``status`` and the scopes and ``kinds`` of a cleanup. So is a blank entry
    in such a list, and an empty ``metadata`` filter. To upgrade, write ``{{ value | default(omit, true) }}`` where a blank
    means that the option is left out.
  - A blank ``description`` empties the description. To keep it, leave the option out or give null.
  - volume_cleanup - a null scope is an error, where it used to select nothing. To select nothing, give an empty list.
  - volume_orphan_info, volume_snapshot, volume_backup - null means that an option is left out, also for a scope and for
    ``volume``. To upgrade, give an empty list to select nothing, and check that ``volume`` is set before a deletion.
  - A ``name`` in the form of an id is never the name of a new volume, snapshot, backup or server. To upgrade, add a prefix
    to such a name.
  - An option that takes text refuses a value that YAML has turned into a decimal number or into true or false, such as
    ``1.10`` or ``no``. To upgrade, put the value in quotes.
  - volume - on a volume that exists, a source that is a copy of that same volume is an error, because nothing would be
    rolled back. To upgrade, leave the source out, or restore into a new name.
minor_changes:
  - volume, server_boot - the new option ``id`` binds to one volume and never creates it. With ``name``, it renames it.
  - Sizes take binary units, such as ``10G``, ``2 GiB`` and ``1TB``.
  - An unknown option names the nearest known one, and an option that differs from its alias gives a warning.
  - volume - a source that isn't the one that an existing volume was made from gives a warning.
  - server_volume - a detach of a volume that doesn't exist names the volumes that the server holds.
bugfixes:
  - Under ``--check``, a task sees the detaches and deletions that earlier tasks would make.
  - Huge numbers, huge texts and deeply nested values get a quick and short refusal.
