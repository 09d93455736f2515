apiVersion: apps/v1
kind: DaemonSet
metadata:
  labels:
    app.kubernetes.io/name: node-problem-detector
    app.kubernetes.io/part-of: node-problem-detector
  name: node-problem-detector
  namespace: node-problem-detector
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: node-problem-detector
  template:
    metadata:
      annotations:
        keelson.dev/loosened-because: only a privileged container may open a device of the node; reads the kernel's log; reads the node's log files
      labels:
        app.kubernetes.io/name: node-problem-detector
        app.kubernetes.io/part-of: node-problem-detector
    spec:
      automountServiceAccountToken: true
      containers:
        - command:
            - /node-problem-detector
            - --logtostderr
            - --config.system-log-monitor=/etc/npd/kernel-monitor.json
          env:
            - name: NODE_NAME
              valueFrom:
                fieldRef:
                  fieldPath: spec.nodeName
          image: registry.k8s.io/node-problem-detector/node-problem-detector:v0.8.19
          name: node-problem-detector
          resources:
            limits:
              memory: 80Mi
            requests:
              cpu: 10m
              memory: 80Mi
          securityContext:
            privileged: true
            readOnlyRootFilesystem: true
            runAsNonRoot: false
            runAsUser: 0
          volumeMounts:
            - mountPath: /etc/npd
              name: etc-npd
              readOnly: true
            - mountPath: /host/log
              name: host-var-log
              readOnly: true
            - mountPath: /dev/kmsg
              name: host-dev-kmsg
              readOnly: true
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      serviceAccountName: node-problem-detector
      tolerations:
        - operator: Exists
      volumes:
        - configMap:
            name: node-problem-detector
          name: etc-npd
        - hostPath:
            path: /var/log
            type: Directory
          name: host-var-log
        - hostPath:
            path: /dev/kmsg
          name: host-dev-kmsg
