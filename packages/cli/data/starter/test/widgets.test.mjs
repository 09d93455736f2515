import assert from 'node:assert/strict';
import { test } from 'node:test';
import { loadApp, matchers } from 'keelson/testing';

const app = await loadApp('apps/widgets');

for (const variant of app.variants) {
  const rendering = app.render(variant);

  test(`${variant} matches its snapshots`, () => {
    const { pass, message } = matchers.toMatchSnapshots(rendering);
    assert.ok(pass, message());
  });

  test(`${variant} passes the policies`, () => {
    const { pass, message } = matchers.toPassPolicies(rendering);
    assert.ok(pass, message());
  });

  test(`on ${variant}, the manager can report a widget's status`, () => {
    const { pass, message } = matchers.toAllow(rendering, 'manager', 'update', 'widgets.example.com/status');
    assert.ok(pass, message());
  });

  test(`on ${variant}, the manager cannot read secrets`, () => {
    for (const verb of ['get', 'list', 'watch']) {
      const { pass, message } = matchers.toAllow(rendering, 'manager', verb, 'secrets');
      assert.ok(!pass, message());
    }
  });
}
