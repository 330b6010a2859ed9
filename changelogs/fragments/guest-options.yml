---
minor_changes:
  - volume_mount, volume_freeze, volume_device_info - arguments are checked in the controller, an unknown key names the
    nearest known one, and ``ansible-doc`` shows the keys of an entry.
  - volume_mount, volume_device_info - ``min_size`` takes binary units, such as ``2T``.
  - volume_mount, volume_freeze, volume_device_info - messages have the form of the cloud modules' messages, and each
    entry of ``failures`` also has ``ids``, ``states`` and ``request_id``. The codes are unchanged.
breaking_changes:
  - volume_mount, volume_freeze, volume_device_info - blank text as ``volumes``, or as an entry of it, is an error. It was
    skipped. Take blank entries out of the list, and give ``[]`` for no volumes.
