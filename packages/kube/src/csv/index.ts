export { isCopiedCsv, isCsv, objectsOfCsv } from './objects';
export { assumedTargets, supportedInstallModes, type TargetNamespaces, targetsOfGroup } from './targets';
