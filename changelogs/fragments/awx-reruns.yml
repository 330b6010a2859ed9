---
bugfixes:
  - awx_setup - a rerun keeps the credentials, variables, survey questions and workflow steps that a person has added, and
    reports no change.
  - awx_setup - it works with ``--check`` before the first setup, and refuses an organization with no Galaxy credential.
  - On Python 3.9 or ansible-core 2.15, a task fails with one sentence that names the versions that it needs.
breaking_changes:
  - In an AWX job, a variable that holds a name is refused if YAML has made a number, a date or a boolean of it. A survey's
    answer ``010`` used to name the volume ``8``. Type a space after such an answer, and quote such a value in the inventory.
