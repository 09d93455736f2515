package main

import rego.v1

warn contains "a role grants every verb" if {
	input.kind in {"Role", "ClusterRole"}
	"*" in input.rules[_].verbs
}

warn contains "a pod may run as root" if {
	input.kind == "Deployment"
	not input.spec.template.spec.securityContext.runAsNonRoot
}

deny contains "a container is privileged" if {
	input.kind == "Deployment"
	input.spec.template.spec.containers[_].securityContext.privileged
}
