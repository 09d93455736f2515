apiVersion: machineconfiguration.openshift.io/v1
kind: MachineConfig
metadata:
  labels:
    app.kubernetes.io/part-of: numa-resources
    machineconfiguration.openshift.io/role: worker-hpc
  name: 51-numaresourcesoperator-worker-hpc
spec:
  config:
    ignition:
      version: 3.2.0
    storage:
      files:
        - contents:
            source: data:text/plain;charset=utf-8;base64,KGJsb2NrIHJ0ZQogICh0eXBlIHByb2Nlc3MpCiAgKHJvbGV0eXBlIHN5c3RlbV9yIHByb2Nlc3MpCiAgKHR5cGVhdHRyaWJ1dGVzZXQgZG9tYWluIChwcm9jZXNzKSkKICAodHlwZWF0dHJpYnV0ZXNldCBjb250YWluZXJfZG9tYWluIChwcm9jZXNzKSkKICAodHlwZWF0dHJpYnV0ZXNldCBjb250YWluZXJfbmV0X2RvbWFpbiAocHJvY2VzcykpCiAgKHR5cGVhdHRyaWJ1dGVzZXQgc3ZpcnRfc2FuZGJveF9kb21haW4gKHByb2Nlc3MpKQogICh0eXBlYXR0cmlidXRlc2V0IHNhbmRib3hfbmV0X2RvbWFpbiAocHJvY2VzcykpCiAgKHR5cGVhdHRyaWJ1dGVzZXQgbWNzX2NvbnN0cmFpbmVkX3R5cGUgKHByb2Nlc3MpKQogIChhbGxvdyBwcm9jZXNzIHByb2NfdHlwZSAoZmlsZSAoZ2V0YXR0ciBvcGVuIHJlYWQpKSkKICAoYWxsb3cgcHJvY2VzcyBjb250YWluZXJfdmFyX2xpYl90IChkaXIgKGdldGF0dHIgb3BlbiByZWFkIHNlYXJjaCkpKQogIChhbGxvdyBwcm9jZXNzIGNvbnRhaW5lcl92YXJfbGliX3QgKHNvY2tfZmlsZSAoYXBwZW5kIGdldGF0dHIgaW9jdGwgbG9jayBvcGVuIHJlYWQgd3JpdGUpKSkKICAoYWxsb3cgcHJvY2VzcyBrdWJlbGV0X3QgKHVuaXhfc3RyZWFtX3NvY2tldCAoY29ubmVjdHRvKSkpCiAgKG9wdGlvbmFsIHdpdGhfa3ViZWxldF92YXJfbGliX3QKICAgIChhbGxvdyBwcm9jZXNzIGt1YmVsZXRfdmFyX2xpYl90IChkaXIgKGdldGF0dHIgb3BlbiByZWFkIHNlYXJjaCkpKQogICAgKGFsbG93IHByb2Nlc3Mga3ViZWxldF92YXJfbGliX3QgKHNvY2tfZmlsZSAoYXBwZW5kIGdldGF0dHIgaW9jdGwgbG9jayBvcGVuIHJlYWQgd3JpdGUpKSkKICApCiAgKGFsbG93IHByb2Nlc3Mgc3lzZnNfdCAoZGlyIChnZXRhdHRyIGlvY3RsIGxvY2sgb3BlbiByZWFkIHNlYXJjaCB3YXRjaCkpKQogIChhbGxvdyBwcm9jZXNzIHN5c2ZzX3QgKGZpbGUgKGdldGF0dHIgaW9jdGwgbG9jayBtYXAgb3BlbiByZWFkIHdhdGNoKSkpCiAgKGFsbG93IHByb2Nlc3Mgc3lzZnNfdCAobG5rX2ZpbGUgKGdldGF0dHIgcmVhZCkpKQopCg==
          mode: 420
          overwrite: true
          path: /etc/selinux/rte.cil
    systemd:
      units:
        - contents: |
            [Unit]
            Description=Load the SELinux module rte
            Before=kubelet.service

            [Service]
            Type=oneshot
            RemainAfterExit=true
            ExecStart=/usr/sbin/semodule -i /etc/selinux/rte.cil

            [Install]
            WantedBy=multi-user.target
          enabled: true
          name: rte-selinux-policy-install.service
