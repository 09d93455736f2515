import type { Rule } from '@keelson/engine';
import { misreadFile } from './rules/misread-file';
import { namespaceReaped } from './rules/namespace-reaped';
import { neverSynced } from './rules/never-synced';
import { missingCrd } from './rules/missing-crd';
import { order } from './rules/order';
import { webhookDeadlock } from './rules/webhook-deadlock';
import { projectDenied } from './rules/project-denied';
import { sharedResource } from './rules/shared-resource';
import { tooLarge } from './rules/too-large';
import { unknownOption } from './rules/unknown-option';

export const syncRules: readonly Rule[] = [
  order,
  missingCrd,
  webhookDeadlock,
  misreadFile,
  namespaceReaped,
  neverSynced,
  projectDenied,
  sharedResource,
  tooLarge,
  unknownOption,
];
