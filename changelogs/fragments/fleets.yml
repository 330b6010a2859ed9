major_changes:
  - The roles do the cloud's work for all hosts together, check them all before the first write, and end with one line for
    each host.
  - The playbook ``plan`` shows how the cloud differs from the inventory, and ``adopt`` describes the volumes that servers
    already hold. ``awx_setup`` adds a template for ``plan`` and a daily schedule that fails on drift.
breaking_changes:
  - The roles' tasks have other names, and a host's changes and failure show in its task "Finish each host". To upgrade,
    correct whatever names those tasks, such as ``--start-at-task``.
  - Hosts of one run that list the same volume all fail unless it is multiattach, also the host that holds it. So do hosts
    that share a volume and give one of its keys different values. To upgrade, run ``plan`` and correct each ``conflict``.
    After a ``move``, take the entry out of the source's list.
  - A list or a role that doesn't fit in the quota makes nothing, where it used to make what fitted. To upgrade, raise the
    quota, or ask for less.
  - In check mode, the roles' playbooks refuse a server or a source that doesn't exist. To upgrade a playbook that imports
    one of them after it boots the servers, use the role in a play of your own.
  - A host from openstack.cloud's inventory plugin uses the cloud and the region in which the plugin found it, and no longer
    ``OS_CLOUD``. To upgrade where the controller knows that cloud by another name, set ``stowage_cloud``.
  - The roles ``release`` and ``move`` don't detach a raw volume from a running server that they can't log in to. To upgrade,
    set ``find_disk`` to ``false`` on raw entries that you stop using yourself, or stop the server first.
  - The role ``provision`` mounts a multiattach volume only after it has asked every other server that holds it. To
    upgrade, add those servers to the inventory.
  - Of the ``module_defaults`` for this collection, the roles take only the connection options, ``timeout`` and
    ``concurrency``. To upgrade, move defaults for volumes to ``stowage_volume_defaults``.
minor_changes:
  - The variable ``stowage_volume_overrides`` changes single keys of an entry for one host or group.
  - The module ``volume_quota_info`` returns the project's limits, use and room, also by volume type.
  - A task that waits for one volume sends fewer requests.
  - The role ``snapshot`` keeps a host frozen only for its own snapshots, also in a play with the default strategy.
bugfixes:
  - The role ``provision`` no longer grows a volume that another server holds before it fails to attach it.
  - The role ``snapshot`` copies a host's other volumes when one is missing, and then fails.
  - A snapshot whose freeze wasn't seen to hold, as when the controller is killed, no longer joins its series and pushes out
    a good one.
  - The role ``snapshot`` keeps the snapshots when Nova freezes and thaws the guest itself.
  - The role ``release`` refuses a deletion that would fail before it unmounts or detaches anything.
  - Two runs of ``move`` at once no longer split the volumes between their destinations.
  - The roles' errors and diffs use the inventory's names and the roles' variables.
  - A failed volume's error quotes all of Cinder's messages on that failure.
