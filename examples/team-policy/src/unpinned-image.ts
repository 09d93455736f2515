import { defineRule } from 'keelson/policy';

export const unpinnedImage = defineRule({
  id: 'team/unpinned-image',
  severity: 'error',
  summary: 'An image is not pinned to a digest.',
  remedy: 'add @sha256:<digest> to the image',
  messages: { unpinned: 'container {{name}} runs {{image}}, which can change after review' },
  *check(index) {
    for (const container of index.pods.flatMap((pod) => pod.containers)) {
      const image = container.get('image');
      if (image.string === undefined) {
        yield { at: container, unchecked: 'the container names no image' };
      } else if (!image.string.includes('@sha256:')) {
        const name = container.get('name').string ?? '(unnamed)';
        yield { at: image, message: 'unpinned', data: { name, image: image.string } };
      }
    }
  },
});
