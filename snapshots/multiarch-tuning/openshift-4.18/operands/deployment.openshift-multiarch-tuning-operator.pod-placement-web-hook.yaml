apiVersion: apps/v1
kind: Deployment
metadata:
  labels:
    app.kubernetes.io/name: pod-placement-web-hook
    app.kubernetes.io/part-of: multiarch-tuning
  name: pod-placement-web-hook
  namespace: openshift-multiarch-tuning-operator
spec:
  replicas: 3
  selector:
    matchLabels:
      app.kubernetes.io/name: pod-placement-web-hook
  template:
    metadata:
      annotations:
        openshift.io/required-scc: restricted-v2
      labels:
        app.kubernetes.io/name: pod-placement-web-hook
        app.kubernetes.io/part-of: multiarch-tuning
    spec:
      automountServiceAccountToken: true
      containers:
        - args:
            - --enable-ppc-webhook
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
          name: pod-placement-web-hook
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
      serviceAccountName: pod-placement-web-hook
      volumes:
        - name: tmp-k8s-webhook-server-serving-certs
          secret:
            secretName: pod-placement-web-hook-webhook-cert
