apiVersion: security.openshift.io/v1
kind: SecurityContextConstraints
metadata:
  labels:
    app.kubernetes.io/part-of: multiarch-tuning
  name: openshift-multiarch-tuning-operator-pod-placement-controller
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
  type: MustRunAsRange
seLinuxContext:
  type: MustRunAs
seccompProfiles:
  - runtime/default
supplementalGroups:
  type: MustRunAs
users: []
volumes:
  - hostPath
  - projected
