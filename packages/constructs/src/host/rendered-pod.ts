import { type Pod, podOf } from '@keelson/kube';
import type { ApiObject } from 'cdk8s';
import { manifestOfObject } from '../objects';

/** The pod in an object as declared so far. */
export function renderedPod(object: ApiObject): Pod | undefined {
  try {
    return podOf(manifestOfObject(object));
  } catch {
    // It is still being declared. If it stays broken, synthesis throws the same error.
    return undefined;
  }
}
