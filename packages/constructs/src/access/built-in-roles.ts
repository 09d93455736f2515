import { type AccountUsage, namespacesOf, type Need, type PolicyRule, readRule, ruleCovers } from '@keelson/access';
import { type ApiCatalog, manifestOf } from '@keelson/kube';
import type { IConstruct } from 'constructs';
import { complain, listOf, refuseUnknownProps } from '../problems';

/** A ClusterRole that the target ships, and where to bind it. */
export interface BuiltInRole {
  readonly name: string;
  /** Default: `cluster`. */
  readonly scope?: 'own' | 'cluster' | readonly string[];
}

/** The roles as an author wrote them, less those that are refused. */
export function readBuiltInRoles(account: IConstruct, stated?: readonly (string | BuiltInRole)[]): BuiltInRole[] {
  return listOf(account, 'builtInRoles', stated)
    .map((role): BuiltInRole => (typeof role === 'string' ? { name: role } : role))
    .filter((role) => {
      refuseUnknownProps(account, role, ['name', 'scope']);
      const { name, scope = 'cluster' } = role;
      if (scope === 'own' || scope === 'cluster' || (Array.isArray(scope) && scope.length > 0)) return true;
      const message = `the scope of the built-in role "${name}" is ${JSON.stringify(scope)}`;
      complain(account, { message, fix: "set it to 'own', 'cluster' or a list of namespaces" });
      return false;
    });
}

export function builtInRoleNames(catalog: ApiCatalog): string[] {
  return catalog.builtInObjects.filter(({ kind }) => kind === 'ClusterRole').map((role) => manifestOf(role).name);
}

export function rulesOfBuiltInRole(name: string, catalog: ApiCatalog): PolicyRule[] {
  return catalog.builtInObjects
    .filter(({ kind }) => kind === 'ClusterRole')
    .map(manifestOf)
    .filter((role) => role.name === name)
    .flatMap((role) => role.get('rules').items().map(readRule));
}

/** The needs that the roles leave unmet. One at `watched` scope is met only cluster-wide, as installs differ. */
export function needsBeyond(
  roles: readonly BuiltInRole[],
  needs: readonly Need[],
  account: Pick<AccountUsage, 'namespace'>,
  catalog: ApiCatalog,
): Need[] {
  const bound = roles.map(({ name, scope = 'cluster' }) => ({
    rules: rulesOfBuiltInRole(name, catalog),
    namespaces: scope === 'own' ? [account.namespace] : scope,
  }));
  return needs.filter((need) => {
    const wanted = namespacesOf(need, { namespace: account.namespace, watched: 'cluster' });
    return !bound.some(
      ({ rules, namespaces }) =>
        (namespaces === 'cluster' || (wanted !== 'cluster' && wanted.every((name) => namespaces.includes(name)))) &&
        rules.some((rule) => ruleCovers(rule, need)),
    );
  });
}
