import { createHash } from 'node:crypto';
import { type InventoryEntry, readInventory } from 'keelson';

/** Changing this moves nearly every cluster to another Application. */
const HASHED_SHARDS = 16;

const LABEL = '[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?';
/** A cluster's name is its namespace's, so it must not be one of the hub's own. */
const HUB_NAMESPACE =
  'default|argocd|hive|local-cluster|multicluster-engine|kube-.*|(openshift|open-cluster-management)(-.*)?';

const FIELDS = {
  name: {
    pattern: new RegExp(`^(?!(${HUB_NAMESPACE})$)${LABEL}$`),
    expected: "at most 63 lower-case letters, digits and inner hyphens, and no name of the hub's own namespaces",
    unique: true,
  },
  baseDomain: {
    pattern: new RegExp(`^(?=.{1,253}$)${LABEL}(\\.${LABEL})*$`),
    expected: 'a lower-case DNS name, like example.com',
  },
  bmcAddress: {
    pattern: /^[a-z][a-z0-9+-]*:\/\/[\w[][\w.:[\]%-]*([/?][!-?A-~]*)?$/,
    expected: 'a URL with no user or password, like redfish-virtualmedia://192.0.2.1/redfish/v1/Systems/1',
    unique: true,
  },
  bootMACAddress: {
    pattern: /^[\da-f]{2}(:[\da-f]{2}){5}$/i,
    expected: 'six hexadecimal pairs joined by colons, like 00:00:5e:00:53:01',
    unique: true,
  },
  shard: {
    pattern: /^[a-z0-9]([-a-z0-9]{0,55}[a-z0-9])?$/,
    expected: 'at most 57 lower-case letters, digits and inner hyphens, or leave the key out',
    optional: true,
  },
} as const;

export type Site = InventoryEntry<typeof FIELDS>;

export function readSites(file: string): Site[] {
  return readInventory(file, 'clusters', FIELDS);
}

/** The name of a cluster's Application and project. The prefix keeps it clear of others, such as `default`. */
export function shardOf({ name, shard }: Site): string {
  if (shard !== undefined) return `fleet-${shard}`;
  const number = createHash('sha256').update(name).digest().readUInt32BE() % HASHED_SHARDS;
  return `fleet-${String(number).padStart(2, '0')}`;
}
