import { testRule } from '@keelson/engine';
import { CSV_FILE } from '../src/example-bundle';
import { exampleCsv, OWNS_WIDGETS, WIDGET_CRD } from '../src/example-csv';
import { crdOwnership } from '../src/rules/crd-ownership';
import { bundle } from './bundle-rule';

const CRD_FILE = 'bundle/manifests/crd.yaml';
const OWNER = { [CSV_FILE]: exampleCsv(OWNS_WIDGETS) };
const CRD = { [CRD_FILE]: WIDGET_CRD };
const OWNS_TWICE = {
  customresourcedefinitions: OWNS_WIDGETS.customresourcedefinitions.replace(/\[(.*)\]/, '[$1, $1]'),
};

testRule(crdOwnership, {
  valid: [
    { name: 'one owned version of two', yaml: bundle({ ...OWNER, [CRD_FILE]: `${WIDGET_CRD}    - name: v2\n` }) },
    { name: 'a CRD among the prerequisites', yaml: bundle({ 'prerequisites/crd.yaml': WIDGET_CRD }) },
  ],
  invalid: [
    {
      name: 'an owned CRD that is only a prerequisite',
      yaml: bundle({ ...OWNER, 'prerequisites/crd.yaml': WIDGET_CRD }),
      expect: [{ message: 'notShipped' }],
    },
    { name: 'a CRD that is not owned', yaml: bundle(CRD), expect: [{ message: 'notOwned' }] },
    {
      name: 'a CRD in two files',
      yaml: bundle({ ...OWNER, ...CRD, 'bundle/manifests/copy.yaml': WIDGET_CRD }),
      expect: [{ message: 'definedTwice' }],
    },
    {
      name: 'a version that is owned twice',
      yaml: bundle({ ...CRD, [CSV_FILE]: exampleCsv(OWNS_TWICE) }),
      expect: [{ message: 'ownedTwice' }],
    },
  ],
});
