apiVersion: security.openshift.io/v1
kind: SecurityContextConstraints
metadata:
  labels:
    app.kubernetes.io/part-of: numa-resources
  name: openshift-numaresources-numaresourcesoperator-worker-cnf
allowHostDirVolumePlugin: true
allowHostIPC: false
allowHostNetwork: false
allowHostPID: false
allowHostPorts: false
allowPrivilegeEscalation: false
allowPrivilegedContainer: false
allowedCapabilities: []
defaultAddCapabilities: []
fsGroup:
  type: MustRunAs
groups: []
priority: 0
readOnlyRootFilesystem: true
requiredDropCapabilities:
  - ALL
runAsUser:
  type: MustRunAs
  uid: 0
seLinuxContext:
  seLinuxOptions:
    level: s0
    type: rte.process
  type: MustRunAs
seccompProfiles:
  - runtime/default
supplementalGroups:
  type: MustRunAs
users: []
volumes:
  - hostPath
  - projected
