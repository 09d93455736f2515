import { testRule } from '@keelson/engine';
import { exampleCrd } from '../src/crds';
import { schemaTightened } from '../src/rules/schema-tightened';

const crd = (spec: string) =>
  exampleCrd(`{ name: v1, schema: { openAPIV3Schema: { properties: { spec: { ${spec} } } } } }`);
const change = (from: string, to: string) => ({ name: `{${from}} to {${to}}`, before: crd(from), yaml: crd(to) });

testRule(schemaTightened, {
  valid: [
    change('enum: [a]', 'enum: [a, b]'),
    change('', 'minLength: 0'),
    change('', 'required: [a], properties: { a: { default: 1 } }'),
  ],
  invalid: [
    ['enum: [a, b]', 'enum: [a]', '"b"'],
    ['', 'required: [a]', 'a becomes required'],
    ['properties: { a: {} }', '', 'spec.a'],
    ['items: { type: string }', 'items: { type: integer }', 'spec[*]'],
    ['nullable: true', '', 'nullable'],
    ['', 'x-kubernetes-validations: [{ rule: self.a }]', 'self.a'],
  ].map(([from, to, words]) => ({
    ...change(from, to),
    expect: [{ message: 'tightened' as const, mentions: [words] }],
  })),
});
