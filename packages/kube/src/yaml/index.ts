export { type DuplicateKey, readYaml, type YamlDocument } from './read';
export { mayHoldSecret } from './secrets';
export { decodeText, fileError, readFileBytes, readTextFile } from './text';
export { writeYaml } from './write';
