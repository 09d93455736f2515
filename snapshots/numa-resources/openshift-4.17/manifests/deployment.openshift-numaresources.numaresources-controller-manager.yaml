apiVersion: apps/v1
kind: Deployment
metadata:
  labels:
    app.kubernetes.io/name: numaresources-controller-manager
    app.kubernetes.io/part-of: numa-resources
  name: numaresources-controller-manager
  namespace: openshift-numaresources
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: numaresources-controller-manager
  template:
    metadata:
      annotations:
        openshift.io/required-scc: restricted-v2
      labels:
        app.kubernetes.io/name: numaresources-controller-manager
        app.kubernetes.io/part-of: numa-resources
    spec:
      automountServiceAccountToken: true
      containers:
        - command:
            - /bin/numaresources-operator
            - --leader-elect
          env:
            - name: RELATED_IMAGE_NUMARESOURCESOPERATOR_WORKER_CNF
              value: quay.io/openshift-kni/numaresources-operator:4.18.0
            - name: RELATED_IMAGE_NUMARESOURCESOPERATOR_WORKER_HPC
              value: quay.io/openshift-kni/numaresources-operator:4.18.0
          image: quay.io/openshift-kni/numaresources-operator:4.18.0
          name: manager
          readinessProbe:
            httpGet:
              path: /readyz
              port: 8081
          resources:
            requests:
              cpu: 100m
              memory: 20Mi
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
      serviceAccountName: numaresources-controller-manager
