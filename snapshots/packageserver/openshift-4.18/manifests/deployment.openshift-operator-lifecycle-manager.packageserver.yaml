apiVersion: apps/v1
kind: Deployment
metadata:
  labels:
    app.kubernetes.io/name: packageserver
    app.kubernetes.io/part-of: packageserver
  name: packageserver
  namespace: openshift-operator-lifecycle-manager
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/name: packageserver
  template:
    metadata:
      annotations:
        openshift.io/required-scc: restricted-v2
        target.workload.openshift.io/management: '{"effect": "PreferredDuringScheduling"}'
      labels:
        app.kubernetes.io/name: packageserver
        app.kubernetes.io/part-of: packageserver
    spec:
      automountServiceAccountToken: true
      containers:
        - command:
            - /bin/package-server
            - --secure-port=5443
            - --global-namespace=openshift-marketplace
          image: quay.io/operator-framework/olm:v0.19.0
          livenessProbe:
            httpGet:
              path: /healthz
              port: 5443
              scheme: HTTPS
          name: packageserver
          ports:
            - containerPort: 5443
              name: api
          readinessProbe:
            httpGet:
              path: /healthz
              port: 5443
              scheme: HTTPS
          resources:
            requests:
              cpu: 10m
              memory: 50Mi
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop:
                - ALL
            readOnlyRootFilesystem: true
          volumeMounts:
            - mountPath: /apiserver.local.config/certificates
              name: apiserver-local-config-certificates
            - mountPath: /tmp
              name: tmp
      nodeSelector:
        node-role.kubernetes.io/control-plane: ""
      priorityClassName: system-cluster-critical
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      serviceAccountName: packageserver
      tolerations:
        - effect: NoSchedule
          key: node-role.kubernetes.io/master
          operator: Exists
      volumes:
        - emptyDir: {}
          name: tmp
        - name: apiserver-local-config-certificates
          secret:
            items:
              - key: tls.crt
                path: apiserver.crt
              - key: tls.key
                path: apiserver.key
            secretName: packageserver-api-cert
