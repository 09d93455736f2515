apiVersion: apps/v1
kind: Deployment
metadata:
  labels:
    app.kubernetes.io/name: pod-placement-controller
    app.kubernetes.io/part-of: multiarch-tuning
  name: pod-placement-controller
  namespace: openshift-multiarch-tuning-operator
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/name: pod-placement-controller
  template:
    metadata:
      annotations:
        keelson.dev/loosened-because: follows the node's registry mirrors and signature policy
      labels:
        app.kubernetes.io/name: pod-placement-controller
        app.kubernetes.io/part-of: multiarch-tuning
    spec:
      automountServiceAccountToken: true
      containers:
        - args:
            - --leader-elect
            - --enable-ppc-controllers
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
          name: pod-placement-controller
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
          volumeMounts:
            - mountPath: /etc/containers
              name: host-etc-containers
              readOnly: true
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      serviceAccountName: pod-placement-controller
      volumes:
        - hostPath:
            path: /etc/containers
          name: host-etc-containers
