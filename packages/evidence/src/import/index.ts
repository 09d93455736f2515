export { formatImportAsCode, formatImportAsUsage } from './format';
export { importAccess } from './import';
export { readImportSources } from './sources';
