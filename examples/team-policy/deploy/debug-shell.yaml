apiVersion: v1
kind: Pod
metadata: { name: debug-shell, namespace: shop }
spec:
  containers:
    - name: main
      image: toolbox:latest
