breaking_changes:
  - A task fails with ``bad_config`` when the cloud has a service in several regions and none is chosen. It used to take
    the first region in the catalog, or in the ``regions`` list of clouds.yaml. To upgrade, set ``region_name`` in the task
    or in the cloud's entry in clouds.yaml. The message lists the regions.
bugfixes:
  - The option ``image`` finds hidden images, community images, and shared images that the project has not accepted, by name.
    An image in the project's usual list still comes first.
  - A catalog that offers only Cinder's API v2 fails with ``unsupported`` and says so.
