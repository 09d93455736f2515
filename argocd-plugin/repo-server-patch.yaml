apiVersion: apps/v1
kind: Deployment
metadata:
  name: argocd-repo-server
spec:
  template:
    spec:
      containers:
        - name: keelson
          image: node:22-slim
          command: [/var/run/argocd/argocd-cmp-server]
          env:
            # npm keeps its cache here, and nothing else is writable.
            - { name: HOME, value: /tmp }
            - { name: ARGOCD_EXEC_TIMEOUT, value: 180s }
          securityContext:
            runAsNonRoot: true
            runAsUser: 999
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
            seccompProfile: { type: RuntimeDefault }
          volumeMounts:
            - { name: var-files, mountPath: /var/run/argocd }
            - { name: plugins, mountPath: /home/argocd/cmp-server/plugins }
            - { name: keelson-plugin, mountPath: /home/argocd/cmp-server/config/plugin.yaml, subPath: plugin.yaml }
            - { name: keelson-tmp, mountPath: /tmp }
      volumes:
        - { name: keelson-plugin, configMap: { name: keelson-plugin } }
        # Not the repo server's own tmp, which holds every repository's clone.
        - { name: keelson-tmp, emptyDir: {} }
