breaking_changes:
  - The ``module_defaults`` of openstack.cloud, for its group or its modules, now apply to this collection's modules and roles.
    If such a task must use another cloud, set ``cloud`` in the task or in ``group/stowage.openstack.all``, or set
    ``stowage_cloud`` for a role.
  - A dictionary as ``cloud``, or ``auth`` with an ``auth_url`` and no ``cloud``, is the whole login. It used to be merged over
    the default cloud of clouds.yaml or the ``OS_`` variables. To upgrade, add what it took from there, such as the password,
    ``region_name`` or ``ca_cert``. Or name that cloud in ``cloud``, and keep the differences in ``auth``.
  - A task's ``cloud`` replaces an ``auth`` with an ``auth_url`` in ``module_defaults``, and the other way round. They used to be
    merged. To combine the two, set both in the defaults.
  - When ``OS_CLIENT_CONFIG_FILE`` or ``OS_CLIENT_SECURE_FILE`` names a missing file, or the first file that is found can't be
    read, no other file takes its place. To upgrade, correct or unset the variable, or remove the file.
  - A local task uses Ansible's own Python if that has openstacksdk, whatever ``interpreter_python`` in ansible.cfg says. To
    choose another Python, set the variable ``ansible_python_interpreter``.
  - The file in ``sdk_log_path`` gets mode 0600, even if it exists. Read it as the user who runs the task.
minor_changes:
  - Results have ``cloud``, with the ``name``, ``region`` and ``project`` that the task used. Messages name these where they
    can be the cause.
security_fixes:
  - A login that is given as text, as a list or in the wrong option no longer appears in messages or logs.
  - A run that is killed leaves no token on disk.
  - The file in ``sdk_log_path`` no longer holds user data, a server's password or a volume's ``connection_info``.
bugfixes:
  - A blank, null or omitted connection option no longer cancels the one in ``module_defaults``, which sent the task to the
    default cloud.
  - The collection's playbooks read the clouds.yaml of the current directory also when a task runs as a module.
  - Masking leaves ids, states and numbers whole, even when a password is part of one.
