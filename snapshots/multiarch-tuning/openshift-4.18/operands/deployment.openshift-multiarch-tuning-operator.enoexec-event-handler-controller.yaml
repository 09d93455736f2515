apiVersion: apps/v1
kind: Deployment
metadata:
  labels:
    app.kubernetes.io/name: enoexec-event-handler-controller
    app.kubernetes.io/part-of: multiarch-tuning
  name: enoexec-event-handler-controller
  namespace: openshift-multiarch-tuning-operator
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/name: enoexec-event-handler-controller
  template:
    metadata:
      annotations:
        openshift.io/required-scc: restricted-v2
      labels:
        app.kubernetes.io/name: enoexec-event-handler-controller
        app.kubernetes.io/part-of: multiarch-tuning
    spec:
      automountServiceAccountToken: true
      containers:
        - args:
            - --leader-elect
            - --enable-enoexec-event-controllers
          command:
            - /manager
          env:
            - name: NAMESPACE
              valueFrom:
                fieldRef:
                  fieldPath: metadata.namespace
          image: registry.redhat.io/multiarch-tuning/multiarch-tuning-rhel9-operator:1.2.0
          livenessProbe:
            httpGet:
              path: /healthz
              port: 8081
            initialDelaySeconds: 15
          name: enoexec-event-handler-controller
          ports:
            - containerPort: 8443
              name: metrics
          readinessProbe:
            httpGet:
              path: /readyz
              port: 8081
          resources:
            requests:
              cpu: 10m
              memory: 64Mi
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop:
                - ALL
            readOnlyRootFilesystem: true
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      serviceAccountName: enoexec-event-handler-controller
