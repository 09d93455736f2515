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
        keelson.dev/loosened-because: traces execve with eBPF, and asks the runtime whose process it was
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
            - mountPath: /sys/kernel/debug
              name: debugfs
              readOnly: true
            - mountPath: /sys/kernel/tracing
              name: tracingfs
              readOnly: true
            - mountPath: /var/run/crio/crio.sock
              name: crio
              readOnly: true
      hostPID: true
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      serviceAccountName: enoexec-event-daemon
      volumes:
        - hostPath:
            path: /sys/kernel/debug
          name: debugfs
        - hostPath:
            path: /sys/kernel/tracing
          name: tracingfs
        - hostPath:
            path: /var/run/crio/crio.sock
          name: crio
