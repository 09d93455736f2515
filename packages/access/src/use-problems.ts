import { type ApiCatalog, didYouMean, nearest, parseResourceName, type Problem } from '@keelson/kube';
import { BEHAVIOUR_SPECS, type UseOption } from './behaviours';
import { needsOf } from './needs';
import { formatRequestResource } from './policy-rule';
import { BEHAVIOURS, type Scope, type Use } from './usage';

/** A problem, and the key of the use that has it. */
export interface UseProblem extends Problem {
  readonly key: string;
}

const NAMESPACE = /^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$/;
const RESOURCE = /^[^\s./]+(\.[^\s./]+)*(\/[^\s]+)?$/;
const SCOPES = ['own', 'watched', 'cluster'];
const USE_RAW = 'or declare it with raw, which takes any resource and verb';

/** Checked by admission or by the kubelet, and so absent from discovery. */
const UNLISTED_SUBRESOURCES = /\/finalizers$|^nodes\/(metrics|stats|log|configz|healthz|pods|checkpoint)$/;

/** All that is wrong with a declaration. */
export function problemsWithUse(use: Use, catalog: ApiCatalog): Problem[] {
  const problems = problemsWithShape(use).map(({ message, fix }) => ({ message, fix }));
  return problems.length > 0 ? problems : problemsWithResources(use, catalog);
}

/** What is wrong with a declaration on any cluster. */
export function problemsWithShape(use: Use): UseProblem[] {
  if (!BEHAVIOURS.includes(use.does)) {
    const message = `unknown behaviour "${use.does}"${didYouMean(String(use.does), BEHAVIOURS)}`;
    return [{ key: 'does', message, fix: `use one of ${BEHAVIOURS.join(', ')}` }];
  }
  const problems = [...optionProblems(use), ...valueProblems(use)];
  return problems.length > 0 ? problems : [...combinationProblems(use)];
}

/** What is wrong with a scope that is given under `key`. */
export function* problemsWithScope(scope: Scope | undefined, key: string): Iterable<UseProblem> {
  if (typeof scope === 'string' && !SCOPES.includes(scope)) {
    const message = `unknown ${key} "${scope}"${didYouMean(scope, SCOPES)}`;
    yield { key, message, fix: `use own, watched, cluster, or a list of namespaces such as [${scope}]` };
  }
  if (typeof scope !== 'object') return;
  if (scope.length === 0) yield { key, message: `${key} is an empty list`, fix: 'list a namespace, or leave it out' };
  for (const namespace of scope.filter((name) => !NAMESPACE.test(name))) {
    const fix = 'use up to 63 lower-case letters, digits and hyphens';
    yield { key, message: `"${namespace}" in ${key} is not a namespace name`, fix };
  }
}

function* optionProblems(use: Use): Iterable<UseProblem> {
  const { requires, accepts } = BEHAVIOUR_SPECS[use.does];
  const options = [...new Set<UseOption>([...requires, ...accepts, 'why'])];
  for (const key of requires) {
    const value = use[key];
    if (value !== undefined && (typeof value !== 'string' || value.trim() !== '')) continue;
    const fix = key === 'why' ? 'add why, saying what the permission is for' : `add ${key}`;
    yield { key, message: `${use.does} needs "${key}"`, fix };
  }
  for (const [key, value] of Object.entries(use)) {
    if (key === 'does' || value === undefined || options.includes(key as UseOption)) continue;
    yield { key, message: `${use.does} does not take "${key}"`, fix: `remove it; it takes ${options.join(', ')}` };
  }
}

function* valueProblems(use: Use): Iterable<UseProblem> {
  yield* problemsWithScope(use.scope, 'scope');
  for (const key of ['names', 'urls', 'verbs'] as const) {
    if (use[key]?.length === 0) yield { key, message: `${key} is an empty list`, fix: 'list at least one' };
  }
  for (const key of ['resource', 'owner', 'about'] as const) {
    const name = use[key];
    if (name === undefined) continue;
    if (!RESOURCE.test(name)) {
      const fix = 'write plural[.group][/subresource], like deployments.apps/scale';
      yield { key, message: `"${name}" is not a resource name`, fix };
    } else if (use.does !== 'raw' && name.includes('*')) {
      yield { key, message: `${use.does} does not take the wildcard "${name}"`, fix: `name one resource, ${USE_RAW}` };
    } else if (name.includes('/') && (key !== 'resource' || !takesSubresource(use))) {
      const fix = `write "${name.split('/')[0]}"`;
      yield { key, message: `${use.does} takes a whole resource, not the subresource "${name}"`, fix };
    }
  }
  for (const url of use.urls ?? []) {
    if (url === '*' || url.startsWith('/')) continue;
    yield { key: 'urls', message: `"${url}" is not a URL path`, fix: 'start it with a slash, like /metrics' };
  }
  if (use.does !== 'raw' && use.names?.some((name) => name === '' || name === '*')) {
    const message = 'names are matched literally, so "*" and "" match no object';
    yield { key: 'names', message, fix: 'leave names out to mean any object' };
  }
  if (use.api !== undefined && !['core', 'events.k8s.io'].includes(use.api)) {
    yield { key: 'api', message: `unknown events api "${use.api}"`, fix: 'use core or events.k8s.io' };
  }
}

function takesSubresource({ does }: Use): boolean {
  return ['get', 'create', 'update', 'patch', 'raw'].includes(does);
}

function* combinationProblems({ does, resource, names, urls, scope, existing }: Use): Iterable<UseProblem> {
  if (does === 'create' && names && !resource?.includes('/')) {
    const message = 'a plain create carries no name, so RBAC cannot limit it by names';
    yield { key: 'names', message, fix: 'remove names, or use apply, which does carry one' };
  }
  if (['evict', 'exec', 'readLogs'].includes(does) && resource !== undefined && resource !== 'pods') {
    yield { key: 'resource', message: `${does} works on pods, not "${resource}"`, fix: 'remove resource' };
  }
  if (does === 'setOwner' && existing && resource === undefined) {
    yield {
      key: 'existing',
      message: 'setOwner on an existing child needs "resource"',
      fix: "add the child's resource",
    };
  }
  if (does === 'setOwner' && names && !existing) {
    yield { key: 'names', message: 'names limit only the delete of an existing child', fix: 'remove names' };
  }
  if (does === 'raw' && (resource === undefined) === (urls === undefined)) {
    yield { key: 'does', message: 'raw needs either "resource" or "urls"', fix: 'give exactly one of them' };
  } else if (urls && (names || (scope ?? 'cluster') !== 'cluster')) {
    const key = names ? 'names' : 'scope';
    yield { key, message: 'a URL has no name and is in no namespace', fix: `remove ${key}` };
  }
}

function problemsWithResources(use: Use, catalog: ApiCatalog): Problem[] {
  if (use.does === 'raw') return [];
  const unknown = [use.resource, use.owner, use.about].flatMap((name) => (name ? unknownResource(name, catalog) : []));
  if (unknown.length > 0) return unknown;
  const unserved = needsOf({ uses: [use] }, catalog).flatMap((need) => unservedCall(need, catalog));
  return [...new Map(unserved.map((problem) => [problem.message, problem])).values()];
}

function unknownResource(name: string, catalog: ApiCatalog): Problem[] {
  const { group, plural } = parseResourceName(name);
  if (catalog.resource(group, plural) || (group !== '' && !catalog.knowsGroup(group))) return [];
  const known = [...catalog.resources].map((resource) => ({
    ...resource,
    fullName: formatRequestResource({ group: resource.group, resource: resource.plural }),
  }));
  const typed = formatRequestResource({ group, resource: plural });
  const sameThing = known.find((other) => [other.plural, other.kind.toLowerCase()].includes(plural.toLowerCase()));
  const nearPlural = nearest(
    plural,
    known.filter((other) => group === '' || other.group === group).map((other) => other.plural),
  );
  const alike = known.filter((other) => other.plural === nearPlural);
  const match = sameThing ?? alike.find((other) => other.group === group) ?? alike[0];
  return [
    {
      message: `unknown resource "${typed}"${match ? `; did you mean "${match.fullName}"?` : ''}`,
      fix: `write it as plural[.group], add its CRD, ${USE_RAW}`,
    },
  ];
}

function unservedCall(call: { verb: string; group: string; resource: string }, catalog: ApiCatalog): Problem[] {
  const [plural = '', subresource] = call.resource.split('/');
  const resource = catalog.resource(call.group, plural);
  if (resource === undefined || UNLISTED_SUBRESOURCES.test(call.resource)) return [];
  const verbs = subresource === undefined ? resource.verbs : resource.subresources.get(subresource);
  if (verbs === undefined) {
    const served = [...resource.subresources.keys()];
    const parent = formatRequestResource({ group: call.group, resource: plural });
    return [
      {
        message: `${parent} has no subresource "${subresource}"${didYouMean(subresource ?? '', served)}`,
        fix: `${served.length > 0 ? `use one of ${served.join(', ')}` : 'use the resource itself'}, ${USE_RAW}`,
      },
    ];
  }
  const served: string[] = [...verbs];
  if (served.includes(call.verb)) return [];
  const message = `${formatRequestResource(call)} does not serve "${call.verb}"`;
  return [{ message, fix: `use a behaviour that needs only ${served.join(', ')}, ${USE_RAW}` }];
}
