import { Chart } from 'cdk8s';

/** A chart that `instanceof` can tell from other charts. cdk8s's own test, which is inherited, accepts any chart. */
export abstract class DistinctChart extends Chart {
  static override [Symbol.hasInstance](value: unknown): value is Chart {
    return Function.prototype[Symbol.hasInstance].call(this, value);
  }
}
