---
# Two database servers, each with a disk of its own, and one disk that both share.
# The hosts are named as their servers are in OpenStack. `openstack volume type list` shows your cloud's types.
database:
  hosts:
    db1:
    db2:
  vars:
    stowage_volumes:
      # Add `mount: /var/lib/pgsql` to have it formatted and mounted too. That takes a login to the host.
      - name: "{{ inventory_hostname }}-data"
        size: 100
        volume_type: fast
        snapshot: {series: nightly, keep_daily: 7}
        find_disk: false  # these servers have no guest, so no role may log in to one
      # Both hosts list this one, and get the same volume.
      - name: quorum
        size: 1
        volume_type: multiattach
