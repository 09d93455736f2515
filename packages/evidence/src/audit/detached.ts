/** A copy of a string, or of nested records of them, that does not keep a piece of the log alive as a slice would. */
export function detached<T>(value: T): T {
  // Slicing a concatenation makes V8 copy it first.
  if (typeof value === 'string') return ` ${value}`.slice(1) as T;
  if (typeof value !== 'object' || value === null) return value;
  const copy = { ...value };
  for (const key in copy) copy[key] = detached(copy[key]);
  return copy;
}
