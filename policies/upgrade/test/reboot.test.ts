import { testRule } from '@keelson/engine';
import { reboot } from '../src/rules/reboot';

const kubelet = (labels = '') => `apiVersion: machineconfiguration.openshift.io/v1
kind: KubeletConfig
metadata: { name: a, labels: { ${labels} } }
spec: { machineConfigPoolSelector: { matchLabels: { pools.operator.machineconfiguration.openshift.io/infra: '' } } }`;

testRule(reboot, {
  valid: [
    { name: 'a new label', before: kubelet(), yaml: kubelet('a: b') },
    { name: 'input with no old side', yaml: kubelet() },
  ],
  invalid: [
    {
      name: 'an addition',
      before: '',
      yaml: kubelet(),
      expect: [{ message: 'reboots', mentions: ['added', 'pool infra'] }],
    },
    { name: 'a removal', before: kubelet(), yaml: '', expect: [{ message: 'reboots', mentions: ['removed'] }] },
  ],
});
