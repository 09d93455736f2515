import type { ApiResource } from './api-resource';

/**
 * Kinds by group, each written `Kind[:plural][/subresource...]`. The plural is given where adding an s does not
 * make it.
 */
export type OutlineTable = Readonly<Record<string, { readonly namespaced?: string; readonly cluster?: string }>>;

export function outlinesOf(table: OutlineTable): ApiResource[] {
  return Object.entries(table).flatMap(([group, scopes]) =>
    Object.entries(scopes).flatMap(([scope, entries]) =>
      entries.split(/\s+/).map((entry) => {
        const [names = '', ...subresources] = entry.split('/');
        const [kind = '', plural = `${kind.toLowerCase()}s`] = names.split(':');
        return {
          group,
          plural,
          kind,
          namespaced: scope === 'namespaced',
          versions: [],
          verbs: [],
          subresources: new Map(subresources.map((name) => [name, []])),
          isOutline: true,
        };
      }),
    ),
  );
}
