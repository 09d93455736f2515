import { targetOf } from '../app/variant';
import { changed } from '../changes';
import { ExternalCrd } from '../external-crd';
import { addObject } from '../objects';
import { findAll } from '../operands';
import type { StringMap } from '../pod/types';
import { complain, refuseUnknownProps, requireOneOf } from '../problems';
import { WorkloadService } from '../workloads/service';
import type { Workload } from '../workloads/workload';

export type CertificateSource = 'cert-manager' | 'service-ca';

export interface WebhookServerProps {
  /** The port that the code listens on. Default: 9443. */
  readonly port?: number;
  /** Default: `service-ca` on OpenShift, otherwise `cert-manager`. */
  readonly certificates?: CertificateSource;
  /** A cert-manager issuer that exists already. Default: a self-signed one is made. */
  readonly issuer?: { readonly kind: 'Issuer' | 'ClusterIssuer'; readonly name: string };
  /** Where the code reads `tls.crt` and `tls.key`. Default: where controller-runtime does. */
  readonly certificateFolder?: string;
}

const CERT_MANAGER_API = 'cert-manager.io/v1';
const SERVICE_PORT = 443;

export const DEFAULT_CERTIFICATE_FOLDER = '/tmp/k8s-webhook-server/serving-certs';

/** The Service and certificate that a workload's webhooks share. Add one before them to change its defaults. */
export class WebhookServer extends WorkloadService {
  /** The workload's server, made with the defaults if it has none. */
  static of(workload: Workload): WebhookServer {
    return findAll(workload, WebhookServer)[0] ?? new WebhookServer(workload, 'WebhookServer');
  }

  readonly certificateFolder: string;
  /** Annotations that get the CA's bundle injected into a webhook configuration, CRD or APIService. */
  readonly injectionAnnotations: StringMap;

  constructor(workload: Workload, id: string, props: WebhookServerProps = {}) {
    const name = `${workload.name}-webhook`;
    const secretName = `${name}-cert`;
    const isOpenShift = targetOf(workload).platform === 'openshift';
    const { certificates = isOpenShift && !props.issuer ? 'service-ca' : 'cert-manager' } = props;
    const isServiceCa = certificates === 'service-ca';
    super(workload, id, {
      ...{ name, portName: 'webhook', port: SERVICE_PORT, targetPort: props.port ?? 9443 },
      annotations: isServiceCa ? { 'service.beta.openshift.io/serving-cert-secret-name': secretName } : undefined,
    });
    refuseUnknownProps(this, props, ['port', 'certificates', 'issuer', 'certificateFolder']);
    if (WebhookServer.of(workload) !== this) {
      const message = `${workload.name} has a webhook server already`;
      complain(this, { message, fix: 'add one WebhookServer, before the webhooks' });
    }
    const allowed = isOpenShift && !props.issuer ? ['cert-manager', 'service-ca'] : ['cert-manager'];
    requireOneOf(this, 'certificates', certificates, allowed);

    this.certificateFolder = props.certificateFolder ?? DEFAULT_CERTIFICATE_FOLDER;
    workload.addMount(this.certificateFolder, { secret: { secretName } });
    this.injectionAnnotations = isServiceCa
      ? { 'service.beta.openshift.io/inject-cabundle': 'true' }
      : { 'cert-manager.io/inject-ca-from': `${workload.namespace}/${name}` };
    if (!isServiceCa) this.addCertificate(secretName, props.issuer);
    changed(this);
  }

  /** How the API server reaches one path. It has no `caBundle`, since a placeholder would differ for ever. */
  clientConfig(path: string): Readonly<Record<string, unknown>> {
    return { service: { name: this.name, namespace: this.workload.namespace, path, port: SERVICE_PORT } };
  }

  private addCertificate(secretName: string, issuer: WebhookServerProps['issuer']): void {
    const { name } = this;
    const { namespace } = this.workload;
    new ExternalCrd(this, 'issuers.cert-manager.io', { kind: 'Issuer', version: 'v1' });
    new ExternalCrd(this, 'certificates.cert-manager.io', { kind: 'Certificate', version: 'v1' });
    const common = { apiVersion: CERT_MANAGER_API, name, namespace };
    if (!issuer) addObject(this, 'Issuer', { ...common, kind: 'Issuer', body: { spec: { selfSigned: {} } } });
    const spec = {
      secretName,
      dnsNames: [`${name}.${namespace}.svc`, `${name}.${namespace}.svc.cluster.local`],
      issuerRef: issuer ?? { kind: 'Issuer', name },
    };
    addObject(this, 'Certificate', { ...common, kind: 'Certificate', body: { spec } });
  }
}
