---
ancestor: null
releases:
  0.1.0:
    changes:
      release_summary: >-
        The first release. It has modules that create, attach, boot from, snapshot, back up and clean up OpenStack
        volumes, one at a time or as lists; modules that find, mount and freeze their disks in the guest; the roles
        provision, release, move, snapshot and cleanup; and playbooks, job templates and an execution environment
        for AWX.
    release_date: "2027-01-02"
