import { findAll } from '../operands';
import { complain, refuseUnknownProps } from '../problems';
import type { Workload } from '../workloads/workload';
import { type CertificateProps, SERVICE_PORT, TlsService } from './tls-service';

export interface WebhookServerProps extends CertificateProps {
  /** The port that the code listens on. Default: 9443. */
  readonly port?: number;
  /** Where the code reads `tls.crt` and `tls.key`. Default: where controller-runtime does. */
  readonly certificateFolder?: string;
}

export const DEFAULT_CERTIFICATE_FOLDER = '/tmp/k8s-webhook-server/serving-certs';

/** The Service and certificate that a workload's webhooks share. Add one before them to change its defaults. */
export class WebhookServer extends TlsService {
  /** The workload's server, made with the defaults if it has none. */
  static of(workload: Workload): WebhookServer {
    return findAll(workload, WebhookServer)[0] ?? new WebhookServer(workload, 'WebhookServer');
  }

  readonly certificateFolder: string;

  constructor(workload: Workload, id: string, props: WebhookServerProps = {}) {
    super(workload, id, { ...props, portName: 'webhook', targetPort: props.port ?? 9443 });
    refuseUnknownProps(this, props, ['port', 'certificates', 'issuer', 'certificateFolder']);
    if (WebhookServer.of(workload) !== this) {
      const message = `${workload.name} has a webhook server already`;
      complain(this, { message, fix: 'add one WebhookServer, before the webhooks' });
    }
    this.certificateFolder = props.certificateFolder ?? DEFAULT_CERTIFICATE_FOLDER;
    workload.addMount(this.certificateFolder, { secret: { secretName: this.secretName } });
  }

  /** How the API server reaches one path. It has no `caBundle`, since a placeholder would differ for ever. @internal */
  clientConfig(path: string): Readonly<Record<string, unknown>> {
    return { service: { name: this.name, namespace: this.workload.namespace, path, port: SERVICE_PORT } };
  }
}
