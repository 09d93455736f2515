import type { k8s } from 'cdk8s-plus-28';
import type { Construct } from 'constructs';
import type { Plain } from '../pod/types';
import { Workload } from './workload';
import type { WorkloadProps } from './workload-props';

export interface NodeAgentProps extends WorkloadProps {
  /** Default: the DaemonSet's, one node at a time. */
  readonly updateStrategy?: Plain<k8s.DaemonSetUpdateStrategy>;
}

/** A DaemonSet. */
export class NodeAgent extends Workload {
  constructor(scope: Construct, id: string, { updateStrategy, ...props }: NodeAgentProps) {
    super(scope, id, props, {
      apiVersion: 'apps/v1',
      kind: 'DaemonSet',
      props: ['updateStrategy'],
      spec: (template, matchLabels) => ({ updateStrategy, selector: { matchLabels }, template }),
    });
  }
}
