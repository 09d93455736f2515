apiVersion: nodetopology.openshift.io/v1
kind: NUMAResourcesOperator
metadata:
  labels:
    app.kubernetes.io/part-of: numa-resources
  name: numaresourcesoperator
spec:
  nodeGroups:
    - poolName: worker-cnf
    - poolName: worker-hpc
