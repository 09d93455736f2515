usage: 1
accounts:
  - serviceAccount: openshift-multiarch-tuning-operator/enoexec-event-daemon
    managedBy: openshift-multiarch-tuning-operator/multiarch-tuning-operator-controller-manager
    uses:
      - does: createWithStatus
        resource: enoexecevents.multiarch.openshift.io
        why: records each failed exec, and withdraws a half-written record
      - does: raw
        verbs:
          - use
        resource: securitycontextconstraints.security.openshift.io
        names:
          - privileged
        why: enoexec-event-daemon runs under it
  - serviceAccount: openshift-multiarch-tuning-operator/enoexec-event-handler-controller
    managedBy: openshift-multiarch-tuning-operator/multiarch-tuning-operator-controller-manager
    cache: own
    uses:
      - does: watch
        resource: enoexecevents.multiarch.openshift.io
      - does: delete
        resource: enoexecevents.multiarch.openshift.io
        why: clears a record once it is handled
      - does: get
        resource: pods
        scope: cluster
        direct: true
        why: finds the pod that failed
      - does: update
        resource: pods
        scope: cluster
        why: labels it
      - does: get
        resource: nodes
        direct: true
        why: names the node's architecture
      - does: recordEvents
        scope: cluster
        why: tells the pod
      - does: electLeader
        names:
          - enoexec-event-handler-lock
      - does: raw
        verbs:
          - use
        resource: securitycontextconstraints.security.openshift.io
        names:
          - restricted-v2
        why: enoexec-event-handler-controller runs under it
      - does: authenticateClients
        why: guards its metrics
  - serviceAccount: openshift-multiarch-tuning-operator/multiarch-tuning-operator-controller-manager
    cache: cluster
    uses:
      - does: watch
        resource: clusterpodplacementconfigs.multiarch.openshift.io
      - does: update
        resource: clusterpodplacementconfigs.multiarch.openshift.io
        why: adds and removes its finalizer
      - does: updateStatus
        resource: clusterpodplacementconfigs.multiarch.openshift.io
      - does: list
        resource: enoexecevents.multiarch.openshift.io
        direct: true
        why: waits for the records to drain before it removes the monitor
      - does: recordEvents
        about: clusterpodplacementconfigs.multiarch.openshift.io
      - does: electLeader
        names:
          - multiarch-tuning-lock
      - does: raw
        verbs:
          - use
        resource: securitycontextconstraints.security.openshift.io
        names:
          - restricted-v2
        why: multiarch-tuning-operator-controller-manager runs under it
      - does: watch
        resource: daemonsets.apps
        why: manages enoexec-event-daemon
      - does: create
        resource: daemonsets.apps
        why: manages enoexec-event-daemon
      - does: get
        resource: daemonsets.apps
        names:
          - enoexec-event-daemon
        direct: true
        why: manages enoexec-event-daemon
      - does: update
        resource: daemonsets.apps
        names:
          - enoexec-event-daemon
        why: manages enoexec-event-daemon
      - does: patch
        resource: daemonsets.apps
        names:
          - enoexec-event-daemon
        why: manages enoexec-event-daemon
      - does: delete
        resource: daemonsets.apps
        names:
          - enoexec-event-daemon
        why: manages enoexec-event-daemon
      - does: setOwner
        resource: daemonsets.apps
        owner: clusterpodplacementconfigs.multiarch.openshift.io
        why: manages enoexec-event-daemon
      - does: watch
        resource: roles.rbac.authorization.k8s.io
        why: manages enoexec-event-daemon
      - does: create
        resource: roles.rbac.authorization.k8s.io
        why: manages enoexec-event-daemon
      - does: get
        resource: roles.rbac.authorization.k8s.io
        names:
          - enoexec-event-daemon
        direct: true
        why: manages enoexec-event-daemon
      - does: update
        resource: roles.rbac.authorization.k8s.io
        names:
          - enoexec-event-daemon
        why: manages enoexec-event-daemon
      - does: patch
        resource: roles.rbac.authorization.k8s.io
        names:
          - enoexec-event-daemon
        why: manages enoexec-event-daemon
      - does: delete
        resource: roles.rbac.authorization.k8s.io
        names:
          - enoexec-event-daemon
        why: manages enoexec-event-daemon
      - does: setOwner
        resource: roles.rbac.authorization.k8s.io
        owner: clusterpodplacementconfigs.multiarch.openshift.io
        why: manages enoexec-event-daemon
      - does: watch
        resource: rolebindings.rbac.authorization.k8s.io
        why: manages enoexec-event-daemon
      - does: create
        resource: rolebindings.rbac.authorization.k8s.io
        why: manages enoexec-event-daemon
      - does: get
        resource: rolebindings.rbac.authorization.k8s.io
        names:
          - enoexec-event-daemon
        direct: true
        why: manages enoexec-event-daemon
      - does: update
        resource: rolebindings.rbac.authorization.k8s.io
        names:
          - enoexec-event-daemon
        why: manages enoexec-event-daemon
      - does: patch
        resource: rolebindings.rbac.authorization.k8s.io
        names:
          - enoexec-event-daemon
        why: manages enoexec-event-daemon
      - does: delete
        resource: rolebindings.rbac.authorization.k8s.io
        names:
          - enoexec-event-daemon
        why: manages enoexec-event-daemon
      - does: setOwner
        resource: rolebindings.rbac.authorization.k8s.io
        owner: clusterpodplacementconfigs.multiarch.openshift.io
        why: manages enoexec-event-daemon
      - does: watch
        resource: serviceaccounts
        why: manages enoexec-event-daemon
      - does: create
        resource: serviceaccounts
        why: manages enoexec-event-daemon
      - does: get
        resource: serviceaccounts
        names:
          - enoexec-event-daemon
        direct: true
        why: manages enoexec-event-daemon
      - does: update
        resource: serviceaccounts
        names:
          - enoexec-event-daemon
        why: manages enoexec-event-daemon
      - does: patch
        resource: serviceaccounts
        names:
          - enoexec-event-daemon
        why: manages enoexec-event-daemon
      - does: delete
        resource: serviceaccounts
        names:
          - enoexec-event-daemon
        why: manages enoexec-event-daemon
      - does: setOwner
        resource: serviceaccounts
        owner: clusterpodplacementconfigs.multiarch.openshift.io
        why: manages enoexec-event-daemon
      - does: raw
        verbs:
          - create
          - delete
          - get
        resource: enoexecevents.multiarch.openshift.io
        scope: own
        why: grants it to enoexec-event-daemon, so must hold it
      - does: raw
        verbs:
          - update
        resource: enoexecevents.multiarch.openshift.io/status
        scope: own
        why: grants it to enoexec-event-daemon, so must hold it
      - does: raw
        verbs:
          - use
        resource: securitycontextconstraints.security.openshift.io
        names:
          - privileged
        scope: own
        why: grants it to enoexec-event-daemon, so must hold it
      - does: watch
        resource: deployments.apps
        why: manages enoexec-event-handler-controller
      - does: create
        resource: deployments.apps
        why: manages enoexec-event-handler-controller
      - does: get
        resource: deployments.apps
        names:
          - enoexec-event-handler-controller
        direct: true
        why: manages enoexec-event-handler-controller
      - does: update
        resource: deployments.apps
        names:
          - enoexec-event-handler-controller
        why: manages enoexec-event-handler-controller
      - does: patch
        resource: deployments.apps
        names:
          - enoexec-event-handler-controller
        why: manages enoexec-event-handler-controller
      - does: delete
        resource: deployments.apps
        names:
          - enoexec-event-handler-controller
        why: manages enoexec-event-handler-controller
      - does: setOwner
        resource: deployments.apps
        owner: clusterpodplacementconfigs.multiarch.openshift.io
        why: manages enoexec-event-handler-controller
      - does: watch
        resource: clusterroles.rbac.authorization.k8s.io
        why: manages enoexec-event-handler-controller
      - does: create
        resource: clusterroles.rbac.authorization.k8s.io
        why: manages enoexec-event-handler-controller
      - does: get
        resource: clusterroles.rbac.authorization.k8s.io
        names:
          - openshift-multiarch-tuning-operator:enoexec-event-handler-controller
        direct: true
        why: manages enoexec-event-handler-controller
      - does: update
        resource: clusterroles.rbac.authorization.k8s.io
        names:
          - openshift-multiarch-tuning-operator:enoexec-event-handler-controller
        why: manages enoexec-event-handler-controller
      - does: patch
        resource: clusterroles.rbac.authorization.k8s.io
        names:
          - openshift-multiarch-tuning-operator:enoexec-event-handler-controller
        why: manages enoexec-event-handler-controller
      - does: delete
        resource: clusterroles.rbac.authorization.k8s.io
        names:
          - openshift-multiarch-tuning-operator:enoexec-event-handler-controller
        why: manages enoexec-event-handler-controller
      - does: setOwner
        resource: clusterroles.rbac.authorization.k8s.io
        owner: clusterpodplacementconfigs.multiarch.openshift.io
        why: manages enoexec-event-handler-controller
      - does: watch
        resource: clusterrolebindings.rbac.authorization.k8s.io
        why: manages enoexec-event-handler-controller
      - does: create
        resource: clusterrolebindings.rbac.authorization.k8s.io
        why: manages enoexec-event-handler-controller
      - does: get
        resource: clusterrolebindings.rbac.authorization.k8s.io
        names:
          - openshift-multiarch-tuning-operator:enoexec-event-handler-controller
        direct: true
        why: manages enoexec-event-handler-controller
      - does: update
        resource: clusterrolebindings.rbac.authorization.k8s.io
        names:
          - openshift-multiarch-tuning-operator:enoexec-event-handler-controller
        why: manages enoexec-event-handler-controller
      - does: patch
        resource: clusterrolebindings.rbac.authorization.k8s.io
        names:
          - openshift-multiarch-tuning-operator:enoexec-event-handler-controller
        why: manages enoexec-event-handler-controller
      - does: delete
        resource: clusterrolebindings.rbac.authorization.k8s.io
        names:
          - openshift-multiarch-tuning-operator:enoexec-event-handler-controller
        why: manages enoexec-event-handler-controller
      - does: setOwner
        resource: clusterrolebindings.rbac.authorization.k8s.io
        owner: clusterpodplacementconfigs.multiarch.openshift.io
        why: manages enoexec-event-handler-controller
      - does: watch
        resource: roles.rbac.authorization.k8s.io
        why: manages enoexec-event-handler-controller
      - does: create
        resource: roles.rbac.authorization.k8s.io
        why: manages enoexec-event-handler-controller
      - does: get
        resource: roles.rbac.authorization.k8s.io
        names:
          - enoexec-event-handler-controller
        direct: true
        why: manages enoexec-event-handler-controller
      - does: update
        resource: roles.rbac.authorization.k8s.io
        names:
          - enoexec-event-handler-controller
        why: manages enoexec-event-handler-controller
      - does: patch
        resource: roles.rbac.authorization.k8s.io
        names:
          - enoexec-event-handler-controller
        why: manages enoexec-event-handler-controller
      - does: delete
        resource: roles.rbac.authorization.k8s.io
        names:
          - enoexec-event-handler-controller
        why: manages enoexec-event-handler-controller
      - does: setOwner
        resource: roles.rbac.authorization.k8s.io
        owner: clusterpodplacementconfigs.multiarch.openshift.io
        why: manages enoexec-event-handler-controller
      - does: watch
        resource: rolebindings.rbac.authorization.k8s.io
        why: manages enoexec-event-handler-controller
      - does: create
        resource: rolebindings.rbac.authorization.k8s.io
        why: manages enoexec-event-handler-controller
      - does: get
        resource: rolebindings.rbac.authorization.k8s.io
        names:
          - enoexec-event-handler-controller
        direct: true
        why: manages enoexec-event-handler-controller
      - does: update
        resource: rolebindings.rbac.authorization.k8s.io
        names:
          - enoexec-event-handler-controller
        why: manages enoexec-event-handler-controller
      - does: patch
        resource: rolebindings.rbac.authorization.k8s.io
        names:
          - enoexec-event-handler-controller
        why: manages enoexec-event-handler-controller
      - does: delete
        resource: rolebindings.rbac.authorization.k8s.io
        names:
          - enoexec-event-handler-controller
        why: manages enoexec-event-handler-controller
      - does: setOwner
        resource: rolebindings.rbac.authorization.k8s.io
        owner: clusterpodplacementconfigs.multiarch.openshift.io
        why: manages enoexec-event-handler-controller
      - does: watch
        resource: services
        why: manages enoexec-event-handler-controller
      - does: create
        resource: services
        why: manages enoexec-event-handler-controller
      - does: get
        resource: services
        names:
          - enoexec-event-handler-controller-metrics
        direct: true
        why: manages enoexec-event-handler-controller
      - does: update
        resource: services
        names:
          - enoexec-event-handler-controller-metrics
        why: manages enoexec-event-handler-controller
      - does: patch
        resource: services
        names:
          - enoexec-event-handler-controller-metrics
        why: manages enoexec-event-handler-controller
      - does: delete
        resource: services
        names:
          - enoexec-event-handler-controller-metrics
        why: manages enoexec-event-handler-controller
      - does: setOwner
        resource: services
        owner: clusterpodplacementconfigs.multiarch.openshift.io
        why: manages enoexec-event-handler-controller
      - does: watch
        resource: serviceaccounts
        why: manages enoexec-event-handler-controller
      - does: create
        resource: serviceaccounts
        why: manages enoexec-event-handler-controller
      - does: get
        resource: serviceaccounts
        names:
          - enoexec-event-handler-controller
        direct: true
        why: manages enoexec-event-handler-controller
      - does: update
        resource: serviceaccounts
        names:
          - enoexec-event-handler-controller
        why: manages enoexec-event-handler-controller
      - does: patch
        resource: serviceaccounts
        names:
          - enoexec-event-handler-controller
        why: manages enoexec-event-handler-controller
      - does: delete
        resource: serviceaccounts
        names:
          - enoexec-event-handler-controller
        why: manages enoexec-event-handler-controller
      - does: setOwner
        resource: serviceaccounts
        owner: clusterpodplacementconfigs.multiarch.openshift.io
        why: manages enoexec-event-handler-controller
      - does: raw
        verbs:
          - create
          - patch
        resource: events
        scope: cluster
        why: grants it to enoexec-event-handler-controller, so must hold it
      - does: raw
        verbs:
          - create
          - patch
        resource: events
        scope: own
        why: grants it to enoexec-event-handler-controller, so must hold it
      - does: raw
        verbs:
          - get
        resource: nodes
        scope: cluster
        why: grants it to enoexec-event-handler-controller, so must hold it
      - does: raw
        verbs:
          - get
          - update
        resource: pods
        scope: cluster
        why: grants it to enoexec-event-handler-controller, so must hold it
      - does: raw
        verbs:
          - create
        resource: tokenreviews.authentication.k8s.io
        scope: cluster
        why: grants it to enoexec-event-handler-controller, so must hold it
      - does: raw
        verbs:
          - create
        resource: subjectaccessreviews.authorization.k8s.io
        scope: cluster
        why: grants it to enoexec-event-handler-controller, so must hold it
      - does: raw
        verbs:
          - get
          - update
        resource: leases.coordination.k8s.io
        names:
          - enoexec-event-handler-lock
        scope: own
        why: grants it to enoexec-event-handler-controller, so must hold it
      - does: raw
        verbs:
          - create
        resource: leases.coordination.k8s.io
        scope: own
        why: grants it to enoexec-event-handler-controller, so must hold it
      - does: raw
        verbs:
          - delete
          - list
          - watch
        resource: enoexecevents.multiarch.openshift.io
        scope: own
        why: grants it to enoexec-event-handler-controller, so must hold it
      - does: raw
        verbs:
          - use
        resource: securitycontextconstraints.security.openshift.io
        names:
          - restricted-v2
        scope: own
        why: grants it to enoexec-event-handler-controller, so must hold it
      - does: watch
        resource: deployments.apps
        why: manages pod-placement-controller
      - does: create
        resource: deployments.apps
        why: manages pod-placement-controller
      - does: get
        resource: deployments.apps
        names:
          - pod-placement-controller
        direct: true
        why: manages pod-placement-controller
      - does: update
        resource: deployments.apps
        names:
          - pod-placement-controller
        why: manages pod-placement-controller
      - does: patch
        resource: deployments.apps
        names:
          - pod-placement-controller
        why: manages pod-placement-controller
      - does: delete
        resource: deployments.apps
        names:
          - pod-placement-controller
        why: manages pod-placement-controller
      - does: setOwner
        resource: deployments.apps
        owner: clusterpodplacementconfigs.multiarch.openshift.io
        why: manages pod-placement-controller
      - does: watch
        resource: clusterroles.rbac.authorization.k8s.io
        why: manages pod-placement-controller
      - does: create
        resource: clusterroles.rbac.authorization.k8s.io
        why: manages pod-placement-controller
      - does: get
        resource: clusterroles.rbac.authorization.k8s.io
        names:
          - openshift-multiarch-tuning-operator:pod-placement-controller
        direct: true
        why: manages pod-placement-controller
      - does: update
        resource: clusterroles.rbac.authorization.k8s.io
        names:
          - openshift-multiarch-tuning-operator:pod-placement-controller
        why: manages pod-placement-controller
      - does: patch
        resource: clusterroles.rbac.authorization.k8s.io
        names:
          - openshift-multiarch-tuning-operator:pod-placement-controller
        why: manages pod-placement-controller
      - does: delete
        resource: clusterroles.rbac.authorization.k8s.io
        names:
          - openshift-multiarch-tuning-operator:pod-placement-controller
        why: manages pod-placement-controller
      - does: setOwner
        resource: clusterroles.rbac.authorization.k8s.io
        owner: clusterpodplacementconfigs.multiarch.openshift.io
        why: manages pod-placement-controller
      - does: watch
        resource: clusterrolebindings.rbac.authorization.k8s.io
        why: manages pod-placement-controller
      - does: create
        resource: clusterrolebindings.rbac.authorization.k8s.io
        why: manages pod-placement-controller
      - does: get
        resource: clusterrolebindings.rbac.authorization.k8s.io
        names:
          - openshift-multiarch-tuning-operator:pod-placement-controller
        direct: true
        why: manages pod-placement-controller
      - does: update
        resource: clusterrolebindings.rbac.authorization.k8s.io
        names:
          - openshift-multiarch-tuning-operator:pod-placement-controller
        why: manages pod-placement-controller
      - does: patch
        resource: clusterrolebindings.rbac.authorization.k8s.io
        names:
          - openshift-multiarch-tuning-operator:pod-placement-controller
        why: manages pod-placement-controller
      - does: delete
        resource: clusterrolebindings.rbac.authorization.k8s.io
        names:
          - openshift-multiarch-tuning-operator:pod-placement-controller
        why: manages pod-placement-controller
      - does: setOwner
        resource: clusterrolebindings.rbac.authorization.k8s.io
        owner: clusterpodplacementconfigs.multiarch.openshift.io
        why: manages pod-placement-controller
      - does: watch
        resource: roles.rbac.authorization.k8s.io
        why: manages pod-placement-controller
      - does: create
        resource: roles.rbac.authorization.k8s.io
        why: manages pod-placement-controller
      - does: get
        resource: roles.rbac.authorization.k8s.io
        names:
          - pod-placement-controller
        direct: true
        why: manages pod-placement-controller
      - does: update
        resource: roles.rbac.authorization.k8s.io
        names:
          - pod-placement-controller
        why: manages pod-placement-controller
      - does: patch
        resource: roles.rbac.authorization.k8s.io
        names:
          - pod-placement-controller
        why: manages pod-placement-controller
      - does: delete
        resource: roles.rbac.authorization.k8s.io
        names:
          - pod-placement-controller
        why: manages pod-placement-controller
      - does: setOwner
        resource: roles.rbac.authorization.k8s.io
        owner: clusterpodplacementconfigs.multiarch.openshift.io
        why: manages pod-placement-controller
      - does: watch
        resource: rolebindings.rbac.authorization.k8s.io
        why: manages pod-placement-controller
      - does: create
        resource: rolebindings.rbac.authorization.k8s.io
        why: manages pod-placement-controller
      - does: get
        resource: rolebindings.rbac.authorization.k8s.io
        names:
          - pod-placement-controller
        direct: true
        why: manages pod-placement-controller
      - does: update
        resource: rolebindings.rbac.authorization.k8s.io
        names:
          - pod-placement-controller
        why: manages pod-placement-controller
      - does: patch
        resource: rolebindings.rbac.authorization.k8s.io
        names:
          - pod-placement-controller
        why: manages pod-placement-controller
      - does: delete
        resource: rolebindings.rbac.authorization.k8s.io
        names:
          - pod-placement-controller
        why: manages pod-placement-controller
      - does: setOwner
        resource: rolebindings.rbac.authorization.k8s.io
        owner: clusterpodplacementconfigs.multiarch.openshift.io
        why: manages pod-placement-controller
      - does: watch
        resource: securitycontextconstraints.security.openshift.io
        why: manages pod-placement-controller
      - does: create
        resource: securitycontextconstraints.security.openshift.io
        why: manages pod-placement-controller
      - does: get
        resource: securitycontextconstraints.security.openshift.io
        names:
          - openshift-multiarch-tuning-operator-pod-placement-controller
        direct: true
        why: manages pod-placement-controller
      - does: update
        resource: securitycontextconstraints.security.openshift.io
        names:
          - openshift-multiarch-tuning-operator-pod-placement-controller
        why: manages pod-placement-controller
      - does: patch
        resource: securitycontextconstraints.security.openshift.io
        names:
          - openshift-multiarch-tuning-operator-pod-placement-controller
        why: manages pod-placement-controller
      - does: delete
        resource: securitycontextconstraints.security.openshift.io
        names:
          - openshift-multiarch-tuning-operator-pod-placement-controller
        why: manages pod-placement-controller
      - does: setOwner
        resource: securitycontextconstraints.security.openshift.io
        owner: clusterpodplacementconfigs.multiarch.openshift.io
        why: manages pod-placement-controller
      - does: watch
        resource: services
        why: manages pod-placement-controller
      - does: create
        resource: services
        why: manages pod-placement-controller
      - does: get
        resource: services
        names:
          - pod-placement-controller-metrics
        direct: true
        why: manages pod-placement-controller
      - does: update
        resource: services
        names:
          - pod-placement-controller-metrics
        why: manages pod-placement-controller
      - does: patch
        resource: services
        names:
          - pod-placement-controller-metrics
        why: manages pod-placement-controller
      - does: delete
        resource: services
        names:
          - pod-placement-controller-metrics
        why: manages pod-placement-controller
      - does: setOwner
        resource: services
        owner: clusterpodplacementconfigs.multiarch.openshift.io
        why: manages pod-placement-controller
      - does: watch
        resource: serviceaccounts
        why: manages pod-placement-controller
      - does: create
        resource: serviceaccounts
        why: manages pod-placement-controller
      - does: get
        resource: serviceaccounts
        names:
          - pod-placement-controller
        direct: true
        why: manages pod-placement-controller
      - does: update
        resource: serviceaccounts
        names:
          - pod-placement-controller
        why: manages pod-placement-controller
      - does: patch
        resource: serviceaccounts
        names:
          - pod-placement-controller
        why: manages pod-placement-controller
      - does: delete
        resource: serviceaccounts
        names:
          - pod-placement-controller
        why: manages pod-placement-controller
      - does: setOwner
        resource: serviceaccounts
        owner: clusterpodplacementconfigs.multiarch.openshift.io
        why: manages pod-placement-controller
      - does: raw
        verbs:
          - create
          - patch
        resource: events
        scope: cluster
        why: grants it to pod-placement-controller, so must hold it
      - does: raw
        verbs:
          - create
          - patch
        resource: events
        scope: own
        why: grants it to pod-placement-controller, so must hold it
      - does: raw
        verbs:
          - list
          - update
          - watch
        resource: pods
        scope: cluster
        why: grants it to pod-placement-controller, so must hold it
      - does: raw
        verbs:
          - get
        resource: secrets
        scope: cluster
        why: grants it to pod-placement-controller, so must hold it
      - does: raw
        verbs:
          - create
        resource: tokenreviews.authentication.k8s.io
        scope: cluster
        why: grants it to pod-placement-controller, so must hold it
      - does: raw
        verbs:
          - create
        resource: subjectaccessreviews.authorization.k8s.io
        scope: cluster
        why: grants it to pod-placement-controller, so must hold it
      - does: raw
        verbs:
          - get
          - update
        resource: leases.coordination.k8s.io
        names:
          - pod-placement-lock
        scope: own
        why: grants it to pod-placement-controller, so must hold it
      - does: raw
        verbs:
          - create
        resource: leases.coordination.k8s.io
        scope: own
        why: grants it to pod-placement-controller, so must hold it
      - does: raw
        verbs:
          - list
          - watch
        resource: clusterpodplacementconfigs.multiarch.openshift.io
        scope: cluster
        why: grants it to pod-placement-controller, so must hold it
      - does: raw
        verbs:
          - use
        resource: securitycontextconstraints.security.openshift.io
        names:
          - openshift-multiarch-tuning-operator-pod-placement-controller
        scope: own
        why: grants it to pod-placement-controller, so must hold it
      - does: watch
        resource: mutatingwebhookconfigurations.admissionregistration.k8s.io
        why: manages pod-placement-web-hook
      - does: create
        resource: mutatingwebhookconfigurations.admissionregistration.k8s.io
        why: manages pod-placement-web-hook
      - does: get
        resource: mutatingwebhookconfigurations.admissionregistration.k8s.io
        names:
          - scheduling-gate.pod-placement-web-hook.openshift-multiarch-tuning-operator
        direct: true
        why: manages pod-placement-web-hook
      - does: update
        resource: mutatingwebhookconfigurations.admissionregistration.k8s.io
        names:
          - scheduling-gate.pod-placement-web-hook.openshift-multiarch-tuning-operator
        why: manages pod-placement-web-hook
      - does: patch
        resource: mutatingwebhookconfigurations.admissionregistration.k8s.io
        names:
          - scheduling-gate.pod-placement-web-hook.openshift-multiarch-tuning-operator
        why: manages pod-placement-web-hook
      - does: delete
        resource: mutatingwebhookconfigurations.admissionregistration.k8s.io
        names:
          - scheduling-gate.pod-placement-web-hook.openshift-multiarch-tuning-operator
        why: manages pod-placement-web-hook
      - does: setOwner
        resource: mutatingwebhookconfigurations.admissionregistration.k8s.io
        owner: clusterpodplacementconfigs.multiarch.openshift.io
        why: manages pod-placement-web-hook
      - does: watch
        resource: deployments.apps
        why: manages pod-placement-web-hook
      - does: create
        resource: deployments.apps
        why: manages pod-placement-web-hook
      - does: get
        resource: deployments.apps
        names:
          - pod-placement-web-hook
        direct: true
        why: manages pod-placement-web-hook
      - does: update
        resource: deployments.apps
        names:
          - pod-placement-web-hook
        why: manages pod-placement-web-hook
      - does: patch
        resource: deployments.apps
        names:
          - pod-placement-web-hook
        why: manages pod-placement-web-hook
      - does: delete
        resource: deployments.apps
        names:
          - pod-placement-web-hook
        why: manages pod-placement-web-hook
      - does: setOwner
        resource: deployments.apps
        owner: clusterpodplacementconfigs.multiarch.openshift.io
        why: manages pod-placement-web-hook
      - does: watch
        resource: clusterroles.rbac.authorization.k8s.io
        why: manages pod-placement-web-hook
      - does: create
        resource: clusterroles.rbac.authorization.k8s.io
        why: manages pod-placement-web-hook
      - does: get
        resource: clusterroles.rbac.authorization.k8s.io
        names:
          - openshift-multiarch-tuning-operator:pod-placement-web-hook
        direct: true
        why: manages pod-placement-web-hook
      - does: update
        resource: clusterroles.rbac.authorization.k8s.io
        names:
          - openshift-multiarch-tuning-operator:pod-placement-web-hook
        why: manages pod-placement-web-hook
      - does: patch
        resource: clusterroles.rbac.authorization.k8s.io
        names:
          - openshift-multiarch-tuning-operator:pod-placement-web-hook
        why: manages pod-placement-web-hook
      - does: delete
        resource: clusterroles.rbac.authorization.k8s.io
        names:
          - openshift-multiarch-tuning-operator:pod-placement-web-hook
        why: manages pod-placement-web-hook
      - does: setOwner
        resource: clusterroles.rbac.authorization.k8s.io
        owner: clusterpodplacementconfigs.multiarch.openshift.io
        why: manages pod-placement-web-hook
      - does: watch
        resource: clusterrolebindings.rbac.authorization.k8s.io
        why: manages pod-placement-web-hook
      - does: create
        resource: clusterrolebindings.rbac.authorization.k8s.io
        why: manages pod-placement-web-hook
      - does: get
        resource: clusterrolebindings.rbac.authorization.k8s.io
        names:
          - openshift-multiarch-tuning-operator:pod-placement-web-hook
        direct: true
        why: manages pod-placement-web-hook
      - does: update
        resource: clusterrolebindings.rbac.authorization.k8s.io
        names:
          - openshift-multiarch-tuning-operator:pod-placement-web-hook
        why: manages pod-placement-web-hook
      - does: patch
        resource: clusterrolebindings.rbac.authorization.k8s.io
        names:
          - openshift-multiarch-tuning-operator:pod-placement-web-hook
        why: manages pod-placement-web-hook
      - does: delete
        resource: clusterrolebindings.rbac.authorization.k8s.io
        names:
          - openshift-multiarch-tuning-operator:pod-placement-web-hook
        why: manages pod-placement-web-hook
      - does: setOwner
        resource: clusterrolebindings.rbac.authorization.k8s.io
        owner: clusterpodplacementconfigs.multiarch.openshift.io
        why: manages pod-placement-web-hook
      - does: watch
        resource: roles.rbac.authorization.k8s.io
        why: manages pod-placement-web-hook
      - does: create
        resource: roles.rbac.authorization.k8s.io
        why: manages pod-placement-web-hook
      - does: get
        resource: roles.rbac.authorization.k8s.io
        names:
          - pod-placement-web-hook
        direct: true
        why: manages pod-placement-web-hook
      - does: update
        resource: roles.rbac.authorization.k8s.io
        names:
          - pod-placement-web-hook
        why: manages pod-placement-web-hook
      - does: patch
        resource: roles.rbac.authorization.k8s.io
        names:
          - pod-placement-web-hook
        why: manages pod-placement-web-hook
      - does: delete
        resource: roles.rbac.authorization.k8s.io
        names:
          - pod-placement-web-hook
        why: manages pod-placement-web-hook
      - does: setOwner
        resource: roles.rbac.authorization.k8s.io
        owner: clusterpodplacementconfigs.multiarch.openshift.io
        why: manages pod-placement-web-hook
      - does: watch
        resource: rolebindings.rbac.authorization.k8s.io
        why: manages pod-placement-web-hook
      - does: create
        resource: rolebindings.rbac.authorization.k8s.io
        why: manages pod-placement-web-hook
      - does: get
        resource: rolebindings.rbac.authorization.k8s.io
        names:
          - pod-placement-web-hook
        direct: true
        why: manages pod-placement-web-hook
      - does: update
        resource: rolebindings.rbac.authorization.k8s.io
        names:
          - pod-placement-web-hook
        why: manages pod-placement-web-hook
      - does: patch
        resource: rolebindings.rbac.authorization.k8s.io
        names:
          - pod-placement-web-hook
        why: manages pod-placement-web-hook
      - does: delete
        resource: rolebindings.rbac.authorization.k8s.io
        names:
          - pod-placement-web-hook
        why: manages pod-placement-web-hook
      - does: setOwner
        resource: rolebindings.rbac.authorization.k8s.io
        owner: clusterpodplacementconfigs.multiarch.openshift.io
        why: manages pod-placement-web-hook
      - does: watch
        resource: services
        why: manages pod-placement-web-hook
      - does: create
        resource: services
        why: manages pod-placement-web-hook
      - does: get
        resource: services
        names:
          - pod-placement-web-hook-metrics
          - pod-placement-web-hook-webhook
        direct: true
        why: manages pod-placement-web-hook
      - does: update
        resource: services
        names:
          - pod-placement-web-hook-metrics
          - pod-placement-web-hook-webhook
        why: manages pod-placement-web-hook
      - does: patch
        resource: services
        names:
          - pod-placement-web-hook-metrics
          - pod-placement-web-hook-webhook
        why: manages pod-placement-web-hook
      - does: delete
        resource: services
        names:
          - pod-placement-web-hook-metrics
          - pod-placement-web-hook-webhook
        why: manages pod-placement-web-hook
      - does: setOwner
        resource: services
        owner: clusterpodplacementconfigs.multiarch.openshift.io
        why: manages pod-placement-web-hook
      - does: watch
        resource: serviceaccounts
        why: manages pod-placement-web-hook
      - does: create
        resource: serviceaccounts
        why: manages pod-placement-web-hook
      - does: get
        resource: serviceaccounts
        names:
          - pod-placement-web-hook
        direct: true
        why: manages pod-placement-web-hook
      - does: update
        resource: serviceaccounts
        names:
          - pod-placement-web-hook
        why: manages pod-placement-web-hook
      - does: patch
        resource: serviceaccounts
        names:
          - pod-placement-web-hook
        why: manages pod-placement-web-hook
      - does: delete
        resource: serviceaccounts
        names:
          - pod-placement-web-hook
        why: manages pod-placement-web-hook
      - does: setOwner
        resource: serviceaccounts
        owner: clusterpodplacementconfigs.multiarch.openshift.io
        why: manages pod-placement-web-hook
      - does: raw
        verbs:
          - create
          - patch
        resource: events
        scope: cluster
        why: grants it to pod-placement-web-hook, so must hold it
      - does: raw
        verbs:
          - create
        resource: tokenreviews.authentication.k8s.io
        scope: cluster
        why: grants it to pod-placement-web-hook, so must hold it
      - does: raw
        verbs:
          - create
        resource: subjectaccessreviews.authorization.k8s.io
        scope: cluster
        why: grants it to pod-placement-web-hook, so must hold it
      - does: raw
        verbs:
          - list
          - watch
        resource: clusterpodplacementconfigs.multiarch.openshift.io
        scope: cluster
        why: grants it to pod-placement-web-hook, so must hold it
      - does: raw
        verbs:
          - use
        resource: securitycontextconstraints.security.openshift.io
        names:
          - restricted-v2
        scope: own
        why: grants it to pod-placement-web-hook, so must hold it
      - does: authenticateClients
        why: guards its metrics
  - serviceAccount: openshift-multiarch-tuning-operator/pod-placement-controller
    managedBy: openshift-multiarch-tuning-operator/multiarch-tuning-operator-controller-manager
    cache: cluster
    uses:
      - does: watch
        resource: pods
      - does: update
        resource: pods
        scope: cluster
        why: sets node affinity and lifts the scheduling gate
      - does: watch
        resource: clusterpodplacementconfigs.multiarch.openshift.io
      - does: get
        resource: secrets
        scope: cluster
        direct: true
        why: inspects images with their pod's pull secrets
      - does: recordEvents
        scope: cluster
      - does: electLeader
        names:
          - pod-placement-lock
      - does: raw
        verbs:
          - use
        resource: securitycontextconstraints.security.openshift.io
        names:
          - openshift-multiarch-tuning-operator-pod-placement-controller
        why: pod-placement-controller runs under it
      - does: authenticateClients
        why: guards its metrics
  - serviceAccount: openshift-multiarch-tuning-operator/pod-placement-web-hook
    managedBy: openshift-multiarch-tuning-operator/multiarch-tuning-operator-controller-manager
    cache: cluster
    uses:
      - does: watch
        resource: clusterpodplacementconfigs.multiarch.openshift.io
      - does: recordEvents
        scope: cluster
      - does: raw
        verbs:
          - use
        resource: securitycontextconstraints.security.openshift.io
        names:
          - restricted-v2
        why: pod-placement-web-hook runs under it
      - does: authenticateClients
        why: guards its metrics
