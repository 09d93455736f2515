import { type AccessRequest, type AccountUsage, namespacesOf, type Need, ruleCovers } from '@keelson/access';
import type { Index } from '@keelson/engine';
import { supportedInstallModes } from '@keelson/kube';

/** A need, at one place where the account lacks it. */
export interface Shortfall extends AccessRequest {
  readonly need: Need;
}

export function shortfallsOf(index: Index, account: AccountUsage, need: Need): Shortfall[] {
  const { verb, group, resource, name, url } = need;
  const request = { verb, group, resource, name, url };
  const places = placesOf(index, account, need);
  return (places === 'cluster' ? [undefined] : places)
    .map((namespace) => ({ ...request, namespace, need }))
    .filter((shortfall) => !index.rbac.covers(account, asAuthorized(shortfall)));
}

/** The API server takes a request for one Namespace to be made in that namespace, so a Role there can allow it. */
function asAuthorized(request: AccessRequest): AccessRequest {
  const onNamespace = request.group === '' && request.resource?.split('/')[0] === 'namespaces';
  const named = onNamespace && !['list', 'watch'].includes(request.verb);
  return named ? { ...request, namespace: request.namespace ?? request.name } : request;
}

function placesOf(index: Index, account: AccountUsage, need: Need): 'cluster' | string[] {
  if (need.scope !== 'watched') return namespacesOf(need, account);
  const fromCsv = index.rbac.grantsOf(account).filter(({ binding }) => binding.derivation);
  // OLM copies a CSV's permissions to whichever namespaces an install serves.
  if (fromCsv.some(({ policyRule }) => ruleCovers(policyRule, need))) return [];
  const csv = fromCsv[0]?.binding.derivation?.from;
  if (csv === undefined) return namespacesOf(need, account);
  // Short of that, only a cluster-wide grant follows the install. A gap is shown at home, where the permissions are.
  const everywhere = supportedInstallModes(csv).some((mode) => mode !== 'OwnNamespace');
  const atHome = index.rbac.covers(account, { ...need, namespace: account.namespace });
  return atHome
    ? namespacesOf(need, { ...account, watched: account.watched ?? (everywhere ? 'cluster' : 'own') })
    : [account.namespace];
}
