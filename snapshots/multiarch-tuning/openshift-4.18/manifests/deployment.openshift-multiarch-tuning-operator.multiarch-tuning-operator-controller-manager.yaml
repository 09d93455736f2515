apiVersion: apps/v1
kind: Deployment
metadata:
  labels:
    app.kubernetes.io/name: multiarch-tuning-operator-controller-manager
    app.kubernetes.io/part-of: multiarch-tuning
  name: multiarch-tuning-operator-controller-manager
  namespace: openshift-multiarch-tuning-operator
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/name: multiarch-tuning-operator-controller-manager
  template:
    metadata:
      annotations:
        openshift.io/required-scc: restricted-v2
      labels:
        app.kubernetes.io/name: multiarch-tuning-operator-controller-manager
        app.kubernetes.io/part-of: multiarch-tuning
    spec:
      automountServiceAccountToken: true
      containers:
        - args:
            - --leader-elect
            - --enable-operator
          command:
            - /manager
          env:
            - name: NAMESPACE
              valueFrom:
                fieldRef:
                  fieldPath: metadata.namespace
            - name: RELATED_IMAGE_ENOEXEC_EVENT_DAEMON
              value: registry.redhat.io/multiarch-tuning/multiarch-tuning-rhel9-operator:1.2.0
            - name: RELATED_IMAGE_ENOEXEC_EVENT_HANDLER_CONTROLLER
              value: registry.redhat.io/multiarch-tuning/multiarch-tuning-rhel9-operator:1.2.0
            - name: RELATED_IMAGE_POD_PLACEMENT_CONTROLLER
              value: registry.redhat.io/multiarch-tuning/multiarch-tuning-rhel9-operator:1.2.0
            - name: RELATED_IMAGE_POD_PLACEMENT_WEB_HOOK
              value: registry.redhat.io/multiarch-tuning/multiarch-tuning-rhel9-operator:1.2.0
          image: registry.redhat.io/multiarch-tuning/multiarch-tuning-rhel9-operator:1.2.0
          livenessProbe:
            httpGet:
              path: /healthz
              port: 8081
            initialDelaySeconds: 15
          name: manager
          ports:
            - containerPort: 8443
              name: metrics
            - containerPort: 9443
              name: webhook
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
            - mountPath: /tmp/k8s-webhook-server/serving-certs
              name: tmp-k8s-webhook-server-serving-certs
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      serviceAccountName: multiarch-tuning-operator-controller-manager
      volumes:
        - name: tmp-k8s-webhook-server-serving-certs
          secret:
            secretName: multiarch-tuning-operator-controller-manager-webhook-cert
