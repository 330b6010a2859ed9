---
# An image for AWX with this collection and openstacksdk. See docs/awx.md.
version: 3
images:
  base_image:
    name: quay.io/centos/centos:stream9
dependencies:
  python_interpreter:
    package_system: python3.12
    python_path: /usr/bin/python3.12
  ansible_core:
    package_pip: ansible-core>=2.16
  ansible_runner:
    package_pip: ansible-runner
  system:
    - git-core [platform:rpm]
    - openssh-clients [platform:rpm]
    - sshpass [platform:rpm]
  galaxy:
    collections:
      - {source: ./stowage, type: dir}
# The parts of this checkout that the image needs, so that no login lying in it gets into a layer.
additional_build_files:
  - {src: galaxy.yml, dest: stowage}
  - {src: LICENSE, dest: stowage}
  - {src: README.md, dest: stowage}
  - {src: requirements.txt, dest: stowage}
  - {src: meta, dest: stowage/meta}
  - {src: playbooks, dest: stowage/playbooks}
  - {src: plugins, dest: stowage/plugins}
  - {src: roles, dest: stowage/roles}
