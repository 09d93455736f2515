import { testRule } from '@keelson/engine';
import { examplePod } from '../src/example-pod';
import { probeHost } from '../src/rules/probe-host';

testRule(probeHost, {
  valid: [
    {
      name: 'a host before v1.34',
      yaml: examplePod({ container: 'startupProbe: { tcpSocket: { host: db.example, port: 80 } }' }),
      target: 'kubernetes@1.33',
    },
  ],
  invalid: [
    {
      name: 'a hook',
      yaml: examplePod({ container: 'lifecycle: { preStop: { httpGet: { host: db.example, port: 80 } } }' }),
      target: 'kubernetes@1.34',
      expect: [{ message: 'unset', path: 'spec.containers[0].lifecycle.preStop.httpGet.host' }],
    },
  ],
});
