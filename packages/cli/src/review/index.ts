import { counted, indexOfSet, type ManifestSet } from '@keelson/engine';
import { accessSection } from './access';
import { text } from './markdown';
import { orderSection } from './order';
import { podsSection } from './pods';

/** A Markdown page for whoever approves a render. */
export function reviewOf(set: ManifestSet): string {
  const index = indexOfSet(set);
  const { platform, version } = index.target;
  const blocks = [
    `# Review of ${text(set.name)}`,
    `${counted(index.manifests.length, 'object')}, for ${platform} ${version}.`,
    ...accessSection(index),
    ...podsSection(index),
    ...orderSection(index),
  ];
  return `${blocks.join('\n\n')}\n`;
}
