---
- name: Add a credential type for application credentials
  awx.awx.credential_type:
    name: OpenStack application credential
    description: Logs in with an application credential. Use it instead of the type OpenStack, never beside it.
    kind: cloud
    inputs:
      fields:
        - {id: auth_url, type: string, label: Authentication URL}
        - {id: credential_id, type: string, label: Application credential id}
        - {id: credential_secret, type: string, label: Application credential secret, secret: true}
        - {id: region, type: string, label: Region}
        - {id: interface, type: string, label: Interface, choices: [public, internal, admin], default: public}
        - {id: ca_cert, type: string, label: CA certificate, multiline: true, help_text: "For a private CA, as PEM."}
      required: [auth_url, credential_id, credential_secret]
    # AWX fills these in, not Ansible.
    injectors:
      file:
        template: !unsafe "{{ ca_cert }}"
      env:
        OS_AUTH_TYPE: v3applicationcredential
        OS_AUTH_URL: !unsafe "{{ auth_url | trim }}"
        OS_APPLICATION_CREDENTIAL_ID: !unsafe "{{ credential_id | trim }}"
        OS_APPLICATION_CREDENTIAL_SECRET: !unsafe "{{ credential_secret }}"
        OS_REGION_NAME: !unsafe "{{ region | trim }}"
        OS_INTERFACE: !unsafe "{{ interface | default('public') }}"
        OS_CACERT: !unsafe "{{ tower.filename if ca_cert | trim else '' }}"
