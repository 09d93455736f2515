apiVersion: siteconfig.open-cluster-management.io/v1alpha1
kind: ClusterInstance
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false,SkipDryRunOnMissingResource=true
  name: site-01
  namespace: site-01
spec:
  baseDomain: example.com
  clusterImageSetNameRef: img4.18
  clusterName: site-01
  nodes:
    - bmcAddress: redfish-virtualmedia://192.0.2.1/redfish/v1/Systems/1
      bmcCredentialsName:
        name: bmc-credentials
      bootMACAddress: 00:00:5e:00:53:01
      hostName: site-01
      templateRefs:
        - name: ibi-node-templates-v1
          namespace: open-cluster-management
  pullSecretRef:
    name: pull-secret
  templateRefs:
    - name: ibi-cluster-templates-v1
      namespace: open-cluster-management
