import { type RenderedFile, writeYaml } from '@keelson/kube';
import type { Bundle } from './bundle';

const PREFIX = 'operators.operatorframework.io.bundle.';

export function channelsOf({ props }: Bundle): { channels: readonly string[]; defaultChannel: string } {
  const { channels = ['stable'] } = props;
  return { channels, defaultChannel: props.defaultChannel ?? channels[0] ?? '' };
}

/** `annotations.yaml`, and the Dockerfile that repeats it as labels. */
export function metadataFiles(bundle: Bundle): RenderedFile[] {
  const { channels, defaultChannel } = channelsOf(bundle);
  const annotations = {
    [`${PREFIX}mediatype.v1`]: 'registry+v1',
    [`${PREFIX}manifests.v1`]: 'manifests/',
    [`${PREFIX}metadata.v1`]: 'metadata/',
    [`${PREFIX}package.v1`]: bundle.packageName,
    [`${PREFIX}channels.v1`]: channels.join(','),
    [`${PREFIX}channel.default.v1`]: defaultChannel,
    ...bundle.props.metadata,
  };
  const labels = Object.entries(annotations).map(([key, value]) => `LABEL ${key}=${quoted(value)}`);
  const dockerfile = ['FROM scratch', '', ...labels, '', 'COPY manifests /manifests/', 'COPY metadata /metadata/', ''];
  return [
    { path: 'bundle/metadata/annotations.yaml', content: writeYaml({ annotations }) },
    { path: 'bundle/bundle.Dockerfile', content: dockerfile.join('\n') },
  ];
}

function quoted(value: string): string {
  return /^[\w./+,-]+$/.test(value) ? value : JSON.stringify(value).replaceAll('$', '\\$');
}
