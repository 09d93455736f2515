version: 1
clusters:
  - name: site-01
    baseDomain: example.com
    bmcAddress: redfish-virtualmedia://192.0.2.1/redfish/v1/Systems/1
    bootMACAddress: 00:00:5e:00:53:01
  - name: site-02
    baseDomain: example.com
    bmcAddress: redfish-virtualmedia://192.0.2.2/redfish/v1/Systems/1
    bootMACAddress: 00:00:5e:00:53:02
  - name: lab
    baseDomain: lab.example.com
    bmcAddress: redfish-virtualmedia://192.0.2.3/redfish/v1/Systems/1
    bootMACAddress: 00:00:5e:00:53:03
    shard: canary
