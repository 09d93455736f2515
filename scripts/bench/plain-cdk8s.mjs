// `node plain-cdk8s.mjs OBJECTS.json OUT`: writes ready-made objects with a Chart for each namespace, and checks nothing.
import { readFileSync } from 'node:fs';
import { ApiObject, App, Chart } from 'cdk8s';

const [file, outdir] = process.argv.slice(2);
const app = new App({ outdir });
const charts = new Map();
for (const object of JSON.parse(readFileSync(file, 'utf8'))) {
  const { name, namespace = name } = object.metadata;
  if (!charts.has(namespace)) charts.set(namespace, new Chart(app, namespace));
  new ApiObject(charts.get(namespace), `${object.kind}-${name}`, object);
}
app.synth();
