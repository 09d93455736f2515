export { argoGlob, isLiteralGlob } from './glob';
export { type ApplicationSource, applicationSourcesOf, sourceFieldsOf } from './sources';
export { type SyncUnit, applicationsByObject, syncUnitsOf } from './units';
