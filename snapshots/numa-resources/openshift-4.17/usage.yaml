usage: 1
accounts:
  - serviceAccount: openshift-numaresources/numaresources-controller-manager
    cache: cluster
    uses:
      - does: watch
        resource: numaresourcesoperators.nodetopology.openshift.io
      - does: updateStatus
        resource: numaresourcesoperators.nodetopology.openshift.io
      - does: list
        resource: nodes
        direct: true
        why: checks that no node is in two groups
      - does: recordEvents
        scope: cluster
        why: reports on its config and on the pools
      - does: electLeader
        names:
          - numaresources-lock
      - does: raw
        verbs:
          - use
        resource: securitycontextconstraints.security.openshift.io
        names:
          - restricted-v2
        why: numaresources-controller-manager runs under it
      - does: watch
        resource: clusterroles.rbac.authorization.k8s.io
        why: manages rte
      - does: create
        resource: clusterroles.rbac.authorization.k8s.io
        why: manages rte
      - does: get
        resource: clusterroles.rbac.authorization.k8s.io
        names:
          - openshift-numaresources:rte
        direct: true
        why: manages rte
      - does: update
        resource: clusterroles.rbac.authorization.k8s.io
        names:
          - openshift-numaresources:rte
        why: manages rte
      - does: patch
        resource: clusterroles.rbac.authorization.k8s.io
        names:
          - openshift-numaresources:rte
        why: manages rte
      - does: delete
        resource: clusterroles.rbac.authorization.k8s.io
        names:
          - openshift-numaresources:rte
        why: manages rte
      - does: setOwner
        resource: clusterroles.rbac.authorization.k8s.io
        owner: numaresourcesoperators.nodetopology.openshift.io
        why: manages rte
      - does: watch
        resource: clusterrolebindings.rbac.authorization.k8s.io
        why: manages rte
      - does: create
        resource: clusterrolebindings.rbac.authorization.k8s.io
        why: manages rte
      - does: get
        resource: clusterrolebindings.rbac.authorization.k8s.io
        names:
          - openshift-numaresources:rte
        direct: true
        why: manages rte
      - does: update
        resource: clusterrolebindings.rbac.authorization.k8s.io
        names:
          - openshift-numaresources:rte
        why: manages rte
      - does: patch
        resource: clusterrolebindings.rbac.authorization.k8s.io
        names:
          - openshift-numaresources:rte
        why: manages rte
      - does: delete
        resource: clusterrolebindings.rbac.authorization.k8s.io
        names:
          - openshift-numaresources:rte
        why: manages rte
      - does: setOwner
        resource: clusterrolebindings.rbac.authorization.k8s.io
        owner: numaresourcesoperators.nodetopology.openshift.io
        why: manages rte
      - does: watch
        resource: roles.rbac.authorization.k8s.io
        why: manages rte
      - does: create
        resource: roles.rbac.authorization.k8s.io
        why: manages rte
      - does: get
        resource: roles.rbac.authorization.k8s.io
        names:
          - rte
        direct: true
        why: manages rte
      - does: update
        resource: roles.rbac.authorization.k8s.io
        names:
          - rte
        why: manages rte
      - does: patch
        resource: roles.rbac.authorization.k8s.io
        names:
          - rte
        why: manages rte
      - does: delete
        resource: roles.rbac.authorization.k8s.io
        names:
          - rte
        why: manages rte
      - does: setOwner
        resource: roles.rbac.authorization.k8s.io
        owner: numaresourcesoperators.nodetopology.openshift.io
        why: manages rte
      - does: watch
        resource: rolebindings.rbac.authorization.k8s.io
        why: manages rte
      - does: create
        resource: rolebindings.rbac.authorization.k8s.io
        why: manages rte
      - does: get
        resource: rolebindings.rbac.authorization.k8s.io
        names:
          - rte
        direct: true
        why: manages rte
      - does: update
        resource: rolebindings.rbac.authorization.k8s.io
        names:
          - rte
        why: manages rte
      - does: patch
        resource: rolebindings.rbac.authorization.k8s.io
        names:
          - rte
        why: manages rte
      - does: delete
        resource: rolebindings.rbac.authorization.k8s.io
        names:
          - rte
        why: manages rte
      - does: setOwner
        resource: rolebindings.rbac.authorization.k8s.io
        owner: numaresourcesoperators.nodetopology.openshift.io
        why: manages rte
      - does: watch
        resource: serviceaccounts
        why: manages rte
      - does: create
        resource: serviceaccounts
        why: manages rte
      - does: get
        resource: serviceaccounts
        names:
          - rte
        direct: true
        why: manages rte
      - does: update
        resource: serviceaccounts
        names:
          - rte
        why: manages rte
      - does: patch
        resource: serviceaccounts
        names:
          - rte
        why: manages rte
      - does: delete
        resource: serviceaccounts
        names:
          - rte
        why: manages rte
      - does: setOwner
        resource: serviceaccounts
        owner: numaresourcesoperators.nodetopology.openshift.io
        why: manages rte
      - does: raw
        verbs:
          - list
          - watch
        resource: nodes
        scope: cluster
        why: grants it to rte, so must hold it
      - does: raw
        verbs:
          - get
        resource: pods
        scope: own
        why: grants it to rte, so must hold it
      - does: raw
        verbs:
          - update
        resource: pods/status
        scope: own
        why: grants it to rte, so must hold it
      - does: raw
        verbs:
          - use
        resource: securitycontextconstraints.security.openshift.io
        names:
          - openshift-numaresources-numaresourcesoperator-worker-cnf
        scope: own
        why: grants it to rte, so must hold it
      - does: raw
        verbs:
          - use
        resource: securitycontextconstraints.security.openshift.io
        names:
          - openshift-numaresources-numaresourcesoperator-worker-hpc
        scope: own
        why: grants it to rte, so must hold it
      - does: raw
        verbs:
          - create
          - get
          - list
          - update
        resource: noderesourcetopologies.topology.node.k8s.io
        scope: cluster
        why: grants it to rte, so must hold it
      - does: watch
        resource: daemonsets.apps
        why: manages numaresourcesoperator-worker-cnf
      - does: create
        resource: daemonsets.apps
        why: manages numaresourcesoperator-worker-cnf
      - does: get
        resource: daemonsets.apps
        names:
          - numaresourcesoperator-worker-cnf
        direct: true
        why: manages numaresourcesoperator-worker-cnf
      - does: update
        resource: daemonsets.apps
        names:
          - numaresourcesoperator-worker-cnf
        why: manages numaresourcesoperator-worker-cnf
      - does: patch
        resource: daemonsets.apps
        names:
          - numaresourcesoperator-worker-cnf
        why: manages numaresourcesoperator-worker-cnf
      - does: delete
        resource: daemonsets.apps
        names:
          - numaresourcesoperator-worker-cnf
        why: manages numaresourcesoperator-worker-cnf
      - does: setOwner
        resource: daemonsets.apps
        owner: numaresourcesoperators.nodetopology.openshift.io
        why: manages numaresourcesoperator-worker-cnf
      - does: watch
        resource: machineconfigs.machineconfiguration.openshift.io
        why: manages numaresourcesoperator-worker-cnf
      - does: create
        resource: machineconfigs.machineconfiguration.openshift.io
        why: manages numaresourcesoperator-worker-cnf
      - does: get
        resource: machineconfigs.machineconfiguration.openshift.io
        names:
          - 51-numaresourcesoperator-worker-cnf
        direct: true
        why: manages numaresourcesoperator-worker-cnf
      - does: update
        resource: machineconfigs.machineconfiguration.openshift.io
        names:
          - 51-numaresourcesoperator-worker-cnf
        why: manages numaresourcesoperator-worker-cnf
      - does: patch
        resource: machineconfigs.machineconfiguration.openshift.io
        names:
          - 51-numaresourcesoperator-worker-cnf
        why: manages numaresourcesoperator-worker-cnf
      - does: delete
        resource: machineconfigs.machineconfiguration.openshift.io
        names:
          - 51-numaresourcesoperator-worker-cnf
        why: manages numaresourcesoperator-worker-cnf
      - does: setOwner
        resource: machineconfigs.machineconfiguration.openshift.io
        owner: numaresourcesoperators.nodetopology.openshift.io
        why: manages numaresourcesoperator-worker-cnf
      - does: watch
        resource: securitycontextconstraints.security.openshift.io
        why: manages numaresourcesoperator-worker-cnf
      - does: create
        resource: securitycontextconstraints.security.openshift.io
        why: manages numaresourcesoperator-worker-cnf
      - does: get
        resource: securitycontextconstraints.security.openshift.io
        names:
          - openshift-numaresources-numaresourcesoperator-worker-cnf
        direct: true
        why: manages numaresourcesoperator-worker-cnf
      - does: update
        resource: securitycontextconstraints.security.openshift.io
        names:
          - openshift-numaresources-numaresourcesoperator-worker-cnf
        why: manages numaresourcesoperator-worker-cnf
      - does: patch
        resource: securitycontextconstraints.security.openshift.io
        names:
          - openshift-numaresources-numaresourcesoperator-worker-cnf
        why: manages numaresourcesoperator-worker-cnf
      - does: delete
        resource: securitycontextconstraints.security.openshift.io
        names:
          - openshift-numaresources-numaresourcesoperator-worker-cnf
        why: manages numaresourcesoperator-worker-cnf
      - does: setOwner
        resource: securitycontextconstraints.security.openshift.io
        owner: numaresourcesoperators.nodetopology.openshift.io
        why: manages numaresourcesoperator-worker-cnf
      - does: watch
        resource: daemonsets.apps
        why: manages numaresourcesoperator-worker-hpc
      - does: create
        resource: daemonsets.apps
        why: manages numaresourcesoperator-worker-hpc
      - does: get
        resource: daemonsets.apps
        names:
          - numaresourcesoperator-worker-hpc
        direct: true
        why: manages numaresourcesoperator-worker-hpc
      - does: update
        resource: daemonsets.apps
        names:
          - numaresourcesoperator-worker-hpc
        why: manages numaresourcesoperator-worker-hpc
      - does: patch
        resource: daemonsets.apps
        names:
          - numaresourcesoperator-worker-hpc
        why: manages numaresourcesoperator-worker-hpc
      - does: delete
        resource: daemonsets.apps
        names:
          - numaresourcesoperator-worker-hpc
        why: manages numaresourcesoperator-worker-hpc
      - does: setOwner
        resource: daemonsets.apps
        owner: numaresourcesoperators.nodetopology.openshift.io
        why: manages numaresourcesoperator-worker-hpc
      - does: watch
        resource: machineconfigs.machineconfiguration.openshift.io
        why: manages numaresourcesoperator-worker-hpc
      - does: create
        resource: machineconfigs.machineconfiguration.openshift.io
        why: manages numaresourcesoperator-worker-hpc
      - does: get
        resource: machineconfigs.machineconfiguration.openshift.io
        names:
          - 51-numaresourcesoperator-worker-hpc
        direct: true
        why: manages numaresourcesoperator-worker-hpc
      - does: update
        resource: machineconfigs.machineconfiguration.openshift.io
        names:
          - 51-numaresourcesoperator-worker-hpc
        why: manages numaresourcesoperator-worker-hpc
      - does: patch
        resource: machineconfigs.machineconfiguration.openshift.io
        names:
          - 51-numaresourcesoperator-worker-hpc
        why: manages numaresourcesoperator-worker-hpc
      - does: delete
        resource: machineconfigs.machineconfiguration.openshift.io
        names:
          - 51-numaresourcesoperator-worker-hpc
        why: manages numaresourcesoperator-worker-hpc
      - does: setOwner
        resource: machineconfigs.machineconfiguration.openshift.io
        owner: numaresourcesoperators.nodetopology.openshift.io
        why: manages numaresourcesoperator-worker-hpc
      - does: watch
        resource: securitycontextconstraints.security.openshift.io
        why: manages numaresourcesoperator-worker-hpc
      - does: create
        resource: securitycontextconstraints.security.openshift.io
        why: manages numaresourcesoperator-worker-hpc
      - does: get
        resource: securitycontextconstraints.security.openshift.io
        names:
          - openshift-numaresources-numaresourcesoperator-worker-hpc
        direct: true
        why: manages numaresourcesoperator-worker-hpc
      - does: update
        resource: securitycontextconstraints.security.openshift.io
        names:
          - openshift-numaresources-numaresourcesoperator-worker-hpc
        why: manages numaresourcesoperator-worker-hpc
      - does: patch
        resource: securitycontextconstraints.security.openshift.io
        names:
          - openshift-numaresources-numaresourcesoperator-worker-hpc
        why: manages numaresourcesoperator-worker-hpc
      - does: delete
        resource: securitycontextconstraints.security.openshift.io
        names:
          - openshift-numaresources-numaresourcesoperator-worker-hpc
        why: manages numaresourcesoperator-worker-hpc
      - does: setOwner
        resource: securitycontextconstraints.security.openshift.io
        owner: numaresourcesoperators.nodetopology.openshift.io
        why: manages numaresourcesoperator-worker-hpc
  - serviceAccount: openshift-numaresources/rte
    managedBy: openshift-numaresources/numaresources-controller-manager
    uses:
      - does: createOrUpdate
        resource: noderesourcetopologies.topology.node.k8s.io
        why: publishes its node's zones
      - does: list
        resource: noderesourcetopologies.topology.node.k8s.io
      - does: watch
        resource: nodes
      - does: get
        resource: pods
        why: finds its own pod
      - does: updateStatus
        resource: pods
        why: sets its readiness gates
      - does: raw
        verbs:
          - use
        resource: securitycontextconstraints.security.openshift.io
        names:
          - openshift-numaresources-numaresourcesoperator-worker-cnf
        why: numaresourcesoperator-worker-cnf runs under it
      - does: raw
        verbs:
          - use
        resource: securitycontextconstraints.security.openshift.io
        names:
          - openshift-numaresources-numaresourcesoperator-worker-hpc
        why: numaresourcesoperator-worker-hpc runs under it
