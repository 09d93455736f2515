apiVersion: apps/v1
kind: DaemonSet
metadata:
  labels:
    app.kubernetes.io/name: enoexec-event-daemon
    app.kubernetes.io/part-of: multiarch-tuning
  name: enoexec-event-daemon
  namespace: openshift-multiarch-tuning-operator
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: enoexec-event-daemon
  template:
    metadata:
      annotations:
        keelson.dev/loosened-because: asks the runtime whose process failed; reads the cgroups of the node's processes; traces execve
        openshift.io/required-scc: privileged
      labels:
        app.kubernetes.io/name: enoexec-event-daemon
        app.kubernetes.io/part-of: multiarch-tuning
    spec:
      automountServiceAccountToken: true
      containers:
        - command:
            - /enoexec-daemon
          env:
            - name: NAMESPACE
              valueFrom:
                fieldRef:
                  fieldPath: metadata.namespace
            - name: NODE_NAME
              valueFrom:
                fieldRef:
                  fieldPath: spec.nodeName
          image: registry.redhat.io/multiarch-tuning/multiarch-tuning-rhel9-operator:1.2.0
          name: enoexec-event-daemon
          securityContext:
            privileged: true
            readOnlyRootFilesystem: true
            runAsNonRoot: false
            runAsUser: 0
          volumeMounts:
            - mountPath: /sys/fs/bpf
              name: host-sys-fs-bpf
            - mountPath: /sys/kernel/tracing
              name: host-sys-kernel-tracing
              readOnly: true
            - mountPath: /sys/kernel/debug
              name: host-sys-kernel-debug
              readOnly: true
            - mountPath: /var/run/crio/crio.sock
              name: host-var-run-crio-crio-sock
      hostPID: true
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      serviceAccountName: enoexec-event-daemon
      volumes:
        - hostPath:
            path: /sys/fs/bpf
          name: host-sys-fs-bpf
        - hostPath:
            path: /sys/kernel/tracing
          name: host-sys-kernel-tracing
        - hostPath:
            path: /sys/kernel/debug
          name: host-sys-kernel-debug
        - hostPath:
            path: /var/run/crio/crio.sock
            type: Socket
          name: host-var-run-crio-crio-sock
