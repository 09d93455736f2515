apiVersion: nodetopology.openshift.io/v1
kind: NUMAResourcesOperator
metadata:
  labels:
    app.kubernetes.io/part-of: numa-resources
  name: numaresourcesoperator
spec:
  nodeGroups:
    - annotations:
        config.node.openshift-kni.io/selinux-policy: custom
      poolName: worker-cnf
    - annotations:
        config.node.openshift-kni.io/selinux-policy: custom
      poolName: worker-hpc
