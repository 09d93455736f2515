import { testRule } from '@keelson/engine';
import { catalogText } from '../src/catalog/examples';
import { catalogBrokenChannel } from '../src/rules/catalog-broken-channel';

const channel = (...entries: string[]) =>
  catalogText(
    entries.map((entry) => `{ name: ${entry} }`),
    [],
  );

testRule(catalogBrokenChannel, {
  valid: [
    { name: 'a tail that replaces what is gone', yaml: channel('b, replaces: a', 'c, replaces: b') },
    { name: 'an entry that is only skipped', yaml: channel('a', 'b, replaces: a', 'c, replaces: a, skips: [b]') },
    { name: 'skips alone', yaml: channel('a', 'b', 'c, skips: [a, b]') },
  ],
  invalid: [
    { name: 'no entries', yaml: channel(), expect: [{ message: 'empty' }] },
    { name: 'a ring', yaml: channel('a, replaces: b', 'b, replaces: a'), expect: [{ message: 'noHead' }] },
    {
      name: 'a fork',
      yaml: channel('a', 'b, replaces: a', 'c, replaces: a'),
      expect: [{ message: 'heads', mentions: ['b, c'] }],
    },
    {
      name: 'a cycle below the head',
      yaml: channel('a, replaces: b', 'b, replaces: a', 'c, replaces: b'),
      expect: [{ message: 'cycle', line: 9, mentions: ['b -> a -> b'] }],
    },
    {
      name: 'an entry behind a skipped one',
      yaml: channel('a', 'b, replaces: a', 'c, replaces: b, skips: [b]'),
      expect: [{ message: 'stranded', line: 9, mentions: ['"a"', '"c"'] }],
    },
  ],
});
